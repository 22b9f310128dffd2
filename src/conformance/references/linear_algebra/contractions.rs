//! Products of two arrays.

use proptest::sample::select;

use super::dots::dots;
use crate::conformance::references::prelude::*;

/// The shapes of both arguments, and the keyword that says what to contract.
#[derive(Clone, Debug)]
struct Operands(Vec<usize>, Vec<usize>, Option<(&'static str, Value)>);

fn pair(a: &[usize], b: &[usize]) -> Operands {
    Operands(a.to_vec(), b.to_vec(), None)
}

impl Operands {
    fn with(self, keyword: &'static str, value: impl Into<Value>) -> Operands {
        Operands(self.0, self.1, Some((keyword, value.into())))
    }

    fn call(&self, cx: &Context, a: HostArray, b: HostArray) -> Call {
        let call = cx.call().arg(a).arg(b);
        self.2.iter().fold(call, |call, (keyword, value)| call.kw(keyword, value.clone()))
    }

    fn filled(&self, g: &Cases, fill: Fill) -> Call {
        self.call(g, g.array(&self.0, fill), g.array(&self.1, fill))
    }
}

/// Gives the targets of a call whose arguments promote to the dtype.
type Contract = fn(&Context, &Call, DType) -> Result<ArrayD<Target>, Expected>;

#[derive(Clone, Copy)]
struct Contraction {
    reference: Contract,
    /// Every form of the arguments, wrong ones included.
    shapes: fn() -> Vec<Operands>,
    /// Operands with two free lengths and a contracted one, as far as the function has them.
    sized: fn([usize; 3]) -> Operands,
}

/// `matmul`, `tensordot` or `vecdot`, in either namespace, or `linalg.cross` or `linalg.outer`.
pub(crate) fn contraction(name: &str) -> Definition {
    let contraction = match name.trim_start_matches("linalg.") {
        "matmul" => Contraction {
            reference: matmul,
            shapes: matmul_shapes,
            sized: |[m, n, k]| pair(&[m, k], &[k, n]),
        },
        "tensordot" => Contraction {
            reference: tensordot,
            shapes: tensordot_shapes,
            sized: |[m, n, k]| pair(&[m, k], &[k, n]).with("axes", 1),
        },
        "vecdot" => Contraction {
            reference: vecdot,
            shapes: vector_shapes,
            sized: |[m, n, k]| pair(&[m.max(n), k], &[m.max(n), k]),
        },
        "cross" => Contraction {
            reference: cross,
            shapes: vector_shapes,
            sized: |[m, n, k]| pair(&[m.max(n).max(k / 3), 3], &[m.max(n).max(k / 3), 3]),
        },
        "outer" => Contraction {
            reference: outer,
            shapes: || {
                vec![pair(&[3], &[4]), pair(&[3], &[3]), pair(&[1], &[1]), pair(&[2, 2], &[2])]
            },
            sized: |[m, n, _]| pair(&[m], &[n]),
        },
        _ => panic!("`{name}` is no contraction"),
    };
    contraction.define(name)
}

pub(super) fn matmul_operator(g: &mut Cases) {
    for operands in matmul_shapes() {
        g.push(operands.filled(g, Fill::Moderate).in_form(Form::Operator));
    }
}

pub(super) fn matmul_in_place(g: &mut Cases) {
    for operands in [pair(&[4, 4], &[4, 4]), pair(&[2, 3], &[3, 3]), pair(&[2, 3, 3], &[2, 3, 3])] {
        g.push(operands.filled(g, ordinary(g)).in_form(Form::InPlace));
    }
}

impl Contraction {
    fn define(self, name: &str) -> Definition {
        let reference = move |cx: &Context, call: &Call| {
            let dtype = promoted(call.args()).ok_or_else(our_error)?;
            let targets = (self.reference)(cx, call, dtype)?;
            if call.form() == Form::InPlace && targets.shape() != call.array(0).shape() {
                return Err(Expected::Open);
            }
            Ok(Expected::array(dtype, targets))
        };
        define(name, reference)
            .cases("shapes", move |g| {
                (self.shapes)().iter().for_each(|operands| g.push(operands.filled(g, ordinary(g))));
            })
            .cases("empty", move |g| {
                for lengths in [[2, 3, 0], [0, 3, 2], [0, 0, 2]] {
                    g.push((self.sized)(lengths).filled(g, ordinary(g)));
                }
            })
            .cases("layouts", move |g| self.layouts(g))
            .cases("promotion", move |g| self.promotion(g))
            .cases("special-cases", move |g| self.special_cases(g))
            .cases("sizes", move |g| self.sizes(g))
            .drawn(move |cx| self.strategy(cx))
    }

    fn layouts(self, g: &mut Cases) {
        for operands in
            [(self.sized)([5, 4, 3]), (self.sized)([4, 4, 4]), (self.shapes)().remove(0)]
        {
            let call = operands.filled(g, ordinary(g));
            for layout in &Layout::ALL[1..] {
                for sides in [0..1, 1..2, 0..2] {
                    g.push(call.map_arrays(|side, x| {
                        if sides.contains(&side) { x.laid_out(*layout) } else { x.clone() }
                    }));
                }
            }
        }
    }

    /// Each side in turn has values that need all of its dtype, against factors that keep them.
    fn promotion(self, g: &mut Cases) {
        for other in g.partners() {
            let (wide, keeping) = match g.dtype.is_float() {
                true => (Fill::Moderate, Fill::Moderate),
                false => (Fill::Awkward, Fill::Whole(0, 1)),
            };
            for (a, b) in [(wide, keeping), (keeping, wide)] {
                let operands = (self.sized)([17, 17, 1]);
                g.push(operands.call(
                    g,
                    g.array(&operands.0, a),
                    g.array_of(other, &operands.1, b),
                ));
            }
        }
    }

    /// A NaN or an infinity must reach the sums that it is part of, and no others.
    fn special_cases(self, g: &mut Cases) {
        let call = (self.sized)([9, 9, 19]).filled(g, Fill::Whole(1, 3));
        for (side, special) in [(0, f64::NAN), (1, f64::NAN), (0, f64::INFINITY)] {
            let size = if g.dtype.is_float() { call.array(side).size() } else { 0 };
            for position in (0..size).rev().step_by(size / 8 + 1) {
                g.push(call.map_array(side, |x| x.with(position, special)));
            }
        }
    }

    /// Whole numbers add exactly in any order, so that one lost product shows.
    fn sizes(self, g: &mut Cases) {
        let is_narrow = g.dtype.size() == 1;
        let fill = if is_narrow { Fill::Whole(0, 1) } else { Fill::Whole(-2, 2) };
        let tails = TAILS[..22].iter().flat_map(|&n| [[n, 2, 3], [2, n, 3], [2, 3, n]]);
        let mut all: Vec<[usize; 3]> = tails.chain([[67, 69, 131], [1, 1, 4099]]).collect();
        if g.dtype == g.profile.default_real || g.dtype == g.profile.default_int {
            all.extend([[1, 1, LARGE], [LARGE / 3, 3, 2], [1031, 1, 521]]);
        }
        if g.dtype.is_float() {
            all.push([193, 197, 263]);
        }
        all.into_iter().for_each(|lengths| g.push((self.sized)(lengths).filled(g, fill)));
        g.push((self.sized)([35, 33, 67]).filled(g, ordinary(g)));
    }

    fn strategy(self, cx: &Context) -> impl Strategy<Value = Call> + use<> {
        let (cx, dtype, fill) = (cx.clone(), cx.dtype, ordinary(cx));
        let side = move |shape: &[usize]| strategies::array(dtype, Just(shape.to_vec()), fill);
        let sized = [1..20usize, 1..20, 1..40].prop_map(self.sized);
        proptest::prop_oneof![sized, select((self.shapes)())]
            .prop_flat_map(move |operands| (side(&operands.0), side(&operands.1), Just(operands)))
            .prop_map(move |(a, b, operands)| operands.call(&cx, a, b))
    }
}

/// Values whose short sums of products fit any dtype.
fn ordinary(cx: &Context) -> Fill {
    if cx.dtype.is_float() { Fill::Moderate } else { Fill::Whole(-4, 4) }
}

fn matmul(cx: &Context, call: &Call, dtype: DType) -> Result<ArrayD<Target>, Expected> {
    let (mut a, mut b) = (call.array(0).scalars(), call.array(1).scalars());
    let (a_axes, b_axes) = (a.ndim(), b.ndim());
    if a_axes.min(b_axes) == 0 || a.shape()[a_axes - 1] != b.shape()[b_axes.saturating_sub(2)] {
        return Err(Expected::Refusal);
    }
    if b_axes > 1 {
        b.swap_axes(b_axes - 2, b_axes - 1);
        if a_axes > 1 {
            a.insert_axis_inplace(Axis(a_axes - 1));
            b.insert_axis_inplace(Axis(b_axes - 2));
        }
    }
    dots(cx, dtype, &a, &b).ok_or_else(our_error)
}

fn matmul_shapes() -> Vec<Operands> {
    vec![
        pair(&[2, 3, 4], &[2, 4, 5]),
        pair(&[3], &[3]),
        pair(&[3], &[3, 3]),
        pair(&[3, 3], &[3]),
        pair(&[3, 3], &[3, 3]),
        pair(&[3], &[2, 3, 4]),
        pair(&[2, 4, 3], &[3]),
        pair(&[2, 3], &[4, 3, 2]),
        pair(&[4, 2, 3], &[3, 2]),
        pair(&[2, 1, 2, 3], &[3, 3, 4]),
        pair(&[67, 2, 2], &[67, 2, 2]),
        pair(&[], &[3]),
        pair(&[3, 3], &[]),
        pair(&[3], &[4]),
        pair(&[1], &[3, 2]),
        pair(&[2, 3], &[2, 3]),
        pair(&[2, 2, 2], &[3, 2, 2]),
    ]
}

fn tensordot(cx: &Context, call: &Call, dtype: DType) -> Result<ArrayD<Target>, Expected> {
    let (a, b) = (call.array(0), call.array(1));
    let (a_axes, b_axes) = match call.get("axes") {
        Some(Value::Tuple(sides)) => {
            let axes = |side: usize| axes::resolved(&sides[side].ints(), call.array(side).ndim());
            axes(0).zip(axes(1)).ok_or(Expected::Refusal)?
        }
        _ => {
            let count = call.scalar("axes").map_or(2, Scalar::int) as i64;
            let (last, first): (Vec<i64>, Vec<i64>) = (0..count).map(|i| (i - count, i)).unzip();
            axes::resolved(&last, a.ndim())
                .zip(axes::resolved(&first, b.ndim()))
                .ok_or_else(our_error)?
        }
    };
    if !a_axes.iter().map(|&i| a.shape()[i]).eq(b_axes.iter().map(|&i| b.shape()[i])) {
        return Err(our_error());
    }
    let (mut a, b) =
        (arrays::merged_last(a.scalars(), &a_axes), arrays::merged_last(b.scalars(), &b_axes));
    (1..b.ndim()).for_each(|_| a.insert_axis_inplace(Axis(a.ndim() - 1)));
    dots(cx, dtype, &a, &b).ok_or_else(our_error)
}

fn tensordot_shapes() -> Vec<Operands> {
    let listed = |a: &[i64], b: &[i64]| Value::from(vec![a, b]);
    vec![
        pair(&[2, 3, 4], &[4, 5, 2]).with("axes", listed(&[0, 2], &[2, 0])),
        pair(&[2, 3, 4], &[3, 4, 2]),
        pair(&[3, 3], &[3, 3]),
        pair(&[3, 3], &[3, 3]).with("axes", 0),
        pair(&[3, 3], &[3, 3]).with("axes", 1),
        pair(&[3, 3], &[3, 3]).with("axes", listed(&[1, 0], &[0, 1])),
        pair(&[2, 3, 2], &[2, 3, 2]).with("axes", 3),
        pair(&[], &[2]).with("axes", 0),
        pair(&[3], &[3]).with("axes", 1),
        pair(&[2, 3, 4], &[3, 5]).with("axes", listed(&[-2], &[-2])),
        pair(&[2, 3], &[4]).with("axes", listed(&[], &[])),
        pair(&[2, 3], &[3, 2]).with("axes", listed(&[2], &[0])),
        pair(&[2, 3], &[1, 2]).with("axes", 1),
        pair(&[3], &[3]),
    ]
}

/// Both arguments with the axis of their vectors last.
fn vectors(call: &Call) -> Result<[ArrayD<Scalar>; 2], Expected> {
    let axis = call.scalar("axis").map_or(-1, Scalar::int) as i64;
    let [a, b] = [call.array(0), call.array(1)].map(|x| {
        Ok(arrays::merged_last(
            x.scalars(),
            &axes::resolved(&[axis], x.ndim()).ok_or_else(our_error)?,
        ))
    });
    Ok([a?, b?])
}

fn vector_shapes() -> Vec<Operands> {
    let mut shapes = vec![
        pair(&[2, 3, 3], &[2, 3, 3]).with("axis", -2),
        pair(&[3], &[3]),
        pair(&[3], &[4, 3]),
        pair(&[2, 1, 3], &[4, 3]),
        pair(&[3, 2], &[4, 3, 1]).with("axis", -2),
        pair(&[2, 5], &[2, 5]),
        pair(&[4, 3], &[4, 1]),
        pair(&[3], &[4]),
        pair(&[2, 3], &[4, 3]),
        pair(&[3, 3], &[3]).with("axis", -2),
    ];
    shapes.extend((-3..0).map(|axis| pair(&[3, 3, 3], &[3, 3, 3]).with("axis", axis)));
    shapes
}

fn vecdot(cx: &Context, call: &Call, dtype: DType) -> Result<ArrayD<Target>, Expected> {
    let [a, b] = vectors(call)?;
    if a.shape().last() != b.shape().last() {
        return Err(Expected::Refusal);
    }
    dots(cx, dtype, &a.mapv(|z| z.complex().conj().into()), &b).ok_or_else(our_error)
}

fn cross(cx: &Context, call: &Call, dtype: DType) -> Result<ArrayD<Target>, Expected> {
    let [a, b] = vectors(call)?;
    if [&a, &b].iter().any(|x| x.shape().last() != Some(&3)) {
        return Err(Expected::Refusal);
    }
    // Component i is the dot product of (a[i+1], -a[i+2]) and (b[i+2], b[i+1]).
    let pairs = |x: &ArrayD<Scalar>, order: [usize; 6], negated: bool| {
        let signed = |(place, x): (usize, Scalar)| match x {
            _ if !negated || place % 2 == 0 => x,
            Scalar::Int(x) => Scalar::Int(-x),
            _ => (-x.complex()).into(),
        };
        let lanes = x.lanes(Axis(x.ndim() - 1)).into_iter();
        let elements = lanes.flat_map(|lane| order.map(|i| lane[i])).enumerate().map(signed);
        ArrayD::from_shape_vec([x.shape(), &[2]].concat(), elements.collect()).expect("two each")
    };
    let (a, b) = (pairs(&a, [1, 2, 2, 0, 0, 1], true), pairs(&b, [2, 1, 0, 2, 1, 0], false));
    let components = dots(cx, dtype, &a, &b).ok_or_else(our_error)?;
    let last = components.ndim() - 1;
    let mut order: Vec<usize> = (0..last).collect();
    let from_end = call.scalar("axis").map_or(1, |axis| axis.int().unsigned_abs() as usize);
    order.insert(last + 1 - from_end, last);
    Ok(components.permuted_axes(order))
}

fn outer(cx: &Context, call: &Call, dtype: DType) -> Result<ArrayD<Target>, Expected> {
    if call.arrays().iter().any(|x| x.ndim() != 1) {
        return Err(our_error());
    }
    let [a, b] = [0, 1].map(|side| call.array(side).scalars().insert_axis(Axis(1)));
    dots(cx, dtype, &a.insert_axis(Axis(1)), &b).ok_or_else(our_error)
}
