//! `sum`, `mean` and `cumulative_sum`.

use crate::conformance::references::prelude::*;

pub(super) fn definitions() -> Vec<Definition> {
    let sum = reduction::define("sum", whole, |cx, dtype, terms| total(cx, dtype, terms, 1));
    let mean =
        reduction::define("mean", whole, |cx, dtype, terms| total(cx, dtype, terms, terms.len()));
    let cumulative = define("cumulative_sum", |cx, call| {
        let dtype = reduction::accumulator(cx, call);
        // A running total goes through one rounding for each term, unless it is kept wider.
        let is_wider = cx.profile.strict && dtype.part() != DType::Float64;
        let target = |sum: &Sum| sum.target(cx, if is_wider { 1.0 } else { sum.count as f64 }, 1);
        scan::reference(call, dtype, Sum::new(dtype), Sum::add, target)
    });
    vec![
        shared(sum).cases("dtype-keyword", |g| reduction::dtype_keyword(g, wide)),
        shared(mean),
        scan::checks(cumulative, whole, wide)
            .cases("rounding", |g| {
                ArrayCases::new(samples::moderate, scan::calls).short_and_long(g)
            })
            .float_cases("long-sums", |g| long_sums(g, &[20_011, 2], Some(0))),
    ]
}

fn shared(definition: Definition) -> Definition {
    definition
        .cases("special-cases", special_cases)
        .float_cases("nan-positions", reduction::nan_positions(whole))
        .cases("precision", |g| {
            ArrayCases::new(wide, reduction::calls).at(g, &[&[3], &[67], &[3, 5]])
        })
        .cases("rounding", |g| {
            ArrayCases::new(samples::moderate, reduction::calls).short_and_long(g)
        })
        .float_cases("long-sums", |g| {
            long_sums(g, &[LARGE], None);
            long_sums(g, &[2, LARGE / 8], Some(1));
        })
        // A check of its own, so that a library which is naive only here hides nothing else.
        .float_cases("long-columns", |g| long_sums(g, &[LARGE / 4, 2], Some(0)))
}

pub(crate) fn total(cx: &Context, dtype: DType, terms: Lane, divisor: usize) -> Target {
    let mut sum = Sum::new(dtype);
    terms.iter().for_each(|&term| sum.add(term));
    sum.target(cx, reduction::roundings(cx, dtype, sum.count), divisor)
}

/// A running sum, with what is needed to bound its error.
#[derive(Clone)]
struct Sum {
    dtype: DType,
    count: usize,
    integer: i128,
    overflowed: bool,
    parts: [RealSum; 2],
}

impl Sum {
    fn new(dtype: DType) -> Sum {
        Sum { dtype, count: 0, integer: 0, overflowed: false, parts: Default::default() }
    }

    fn add(&mut self, term: Scalar) {
        self.count += 1;
        match term.cast(self.dtype) {
            Scalar::Real(x) => self.parts[0].add(x),
            Scalar::Complex(z) => {
                self.parts[0].add(z.re);
                self.parts[1].add(z.im);
            }
            cast => {
                self.integer += cast.int();
                self.overflowed |= cast != term || !reduction::fits(self.integer, self.dtype);
            }
        }
    }

    fn target(&self, cx: &Context, roundings: f64, divisor: usize) -> Target {
        let part = |sum: &RealSum| sum.target(cx, self.dtype, roundings, divisor as f64);
        match self.dtype.kind() {
            Kind::Real => part(&self.parts[0]),
            // The standard notes that complex division lets a NaN spread to the other part.
            Kind::Complex if cx.spec.name == "mean" => {
                let special = C64::new(self.parts[0].special, self.parts[1].special);
                match special {
                    _ if cx.profile.strict || special == C64::ZERO => self.both(part),
                    _ if special.is_nan() => Target::Near(special.into(), 0.0),
                    _ => Target::Any,
                }
            }
            Kind::Complex => self.both(part),
            _ => reduction::wrapped(cx, self.integer, self.overflowed),
        }
    }

    fn both(&self, part: impl Fn(&RealSum) -> Target) -> Target {
        match self.parts.each_ref().map(part) {
            [Target::Equal(re), Target::Equal(im)] => {
                Target::Equal(C64::new(re.real(), im.real()).into())
            }
            [Target::Any, _] | [_, Target::Any] => Target::Any,
            parts => Target::Parts(parts.into()),
        }
    }
}

/// Small whole numbers, so that only a lost or repeated element changes a sum.
fn whole(g: &Cases, shape: &[usize]) -> HostArray {
    let nonzero = || g.pick(&[-7.0, -4.0, -1.0, 2.0, 3.0, 5.0, 6.0]);
    match g.dtype.kind() {
        Kind::Unsigned => g.array(shape, Fill::Whole(1, 9)),
        _ => array_with(g.dtype, shape, || C64::new(nonzero(), nonzero())),
    }
}

/// Terms that use all of their bits, and whose sum fits 64.
fn wide(g: &Cases, shape: &[usize]) -> HostArray {
    if g.dtype.is_float() {
        return g.array(shape, Fill::Uniform(1.0, 2.0));
    }
    let top = g.dtype.int_range().1.min(1 << 56);
    array_with(g.dtype, shape, || (top - i128::from(g.draw(any::<u64>())) % (top / 2)) | 1)
}

fn special_cases(g: &mut Cases) {
    reduction::landmarks_among(g, [1, 0]);
    reduction::landmarks_among(g, [0, 0]);
    if g.dtype.is_float() {
        g.push(g.call().arg(HostArray::vector(g.dtype, [f64::INFINITY, 1.0, f64::NEG_INFINITY])));
        // Compensated sums turn an infinity into NaN unless they take care.
        for at in [0, 500, 1030] {
            g.push(g.call().arg(whole(g, &[1031]).with(at, f64::NEG_INFINITY)));
        }
    }
}

/// Equal terms, whose rounding errors pile up in a running total instead of cancelling.
fn long_sums(g: &mut Cases, shape: &[usize], axis: Option<i64>) {
    let x = samples::constant(g.dtype, shape, C64::new(0.1, 0.7));
    g.push(g.call().arg(x).maybe("axis", axis));
}
