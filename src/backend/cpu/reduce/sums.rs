//! Sums and counts.

use std::hint::black_box;
use std::marker::PhantomData;

use num_complex::Complex;

use super::reducer::{Reducer, halve_lanes};
use crate::backend::cpu::memory::prefetch::ReadAhead;
use crate::dtype::Element;
use crate::dtype::convert::cast;
use crate::math::two_sum;
use crate::simd::Isa;

/// A sum of integers, which wraps at 64 bits.
#[derive(Clone, Copy)]
pub(super) struct IntegerSum<T>(i64, PhantomData<T>);

impl<T: Element<Sum: Element>> Reducer for IntegerSum<T> {
    type In = T;
    type Out = T::Sum;
    const EMPTY: Self = IntegerSum(0, PhantomData);

    #[inline(always)]
    fn of(element: T, _: usize) -> Self {
        IntegerSum(cast(element), PhantomData)
    }

    #[inline(always)]
    fn merge(self, later: Self) -> Self {
        IntegerSum(self.0.wrapping_add(later.0), PhantomData)
    }

    #[inline(always)]
    fn fold(self, _: Isa, elements: &[T], _: usize) -> Self {
        let (mut narrow, mut wide) = (0i32, 0i64);
        for &element in elements {
            // A run of small integers cannot overflow 32 bits, of which a vector holds more.
            if size_of::<T>() <= 2 {
                narrow = narrow.wrapping_add(cast(element));
            } else {
                wide = wide.wrapping_add(cast(element));
            }
        }
        self.merge(IntegerSum(wide + i64::from(narrow), PhantomData))
    }

    fn finish(self, _: f64) -> T::Sum {
        cast(self.0)
    }
}

/// The number of true elements.
#[derive(Clone, Copy)]
pub(super) struct Count(i64);

impl Reducer for Count {
    type In = bool;
    type Out = i64;
    const EMPTY: Self = Count(0);

    #[inline(always)]
    fn of(element: bool, _: usize) -> Self {
        Count(element.into())
    }

    #[inline(always)]
    fn merge(self, later: Self) -> Self {
        Count(self.0.wrapping_add(later.0))
    }

    #[inline(always)]
    fn of_group<const N: usize>(elements: [bool; N], _: usize) -> Self {
        Count(
            elements.iter().fold(0u8, |count, &element| count.wrapping_add(element.into())).into(),
        )
    }

    #[inline(always)]
    fn fold(self, _: Isa, elements: &[bool], _: usize) -> Self {
        // Each byte of a word counts its own column, which 224 words cannot overflow.
        const EVEN_BYTES: u64 = 0x00ff_00ff_00ff_00ff;
        let (words, rest) = bytemuck::cast_slice::<bool, u8>(elements).as_chunks::<8>();
        let mut count: u64 = rest.iter().map(|&byte| u64::from(byte)).sum();
        for words in words.chunks(224) {
            let bytes = words
                .iter()
                .fold(0u64, |bytes, &word| bytes.wrapping_add(u64::from_ne_bytes(word)));
            let pairs = (bytes & EVEN_BYTES) + (bytes >> 8 & EVEN_BYTES);
            count += pairs.wrapping_mul(0x0001_0001_0001_0001) >> 48;
        }
        self.merge(Count(count as i64))
    }

    fn finish(self, _: f64) -> i64 {
        self.0
    }
}

/// Whether any element is `SOUGHT`. The result is `SOUGHT` if so: `any` for true, `all` for false.
#[derive(Clone, Copy)]
pub(super) struct Found<const SOUGHT: bool>(bool);

impl<const SOUGHT: bool> Reducer for Found<SOUGHT> {
    type In = bool;
    type Out = bool;
    const EMPTY: Self = Found(false);

    #[inline(always)]
    fn of(element: bool, _: usize) -> Self {
        Found(element == SOUGHT)
    }

    #[inline(always)]
    fn merge(self, later: Self) -> Self {
        Found(self.0 | later.0)
    }

    #[inline(always)]
    fn fold(self, _: Isa, elements: &[bool], _: usize) -> Self {
        let bytes: &[u8] = bytemuck::cast_slice(elements);
        Found(self.0 || bytes.iter().fold(0, |found, byte| found | byte ^ u8::from(!SOUGHT)) != 0)
    }

    fn is_settled(self) -> bool {
        self.0
    }

    fn finish(self, _: f64) -> bool {
        self.0 == SOUGHT
    }
}

/// A running sum with more precision than its terms.
pub(super) trait Accumulator: Copy + Send + Sync {
    type Term: Element + bytemuck::Pod + Into<f64>;
    /// Negative zero, which changes no sum.
    const ZERO: Self;
    fn new(value: f64) -> Self;
    fn plus(self, other: Self) -> Self;
    fn value(self) -> f64;
    /// The sums of the terms at even and at odd places.
    fn alternating_sums(isa: Isa, terms: &[Self::Term]) -> [Self; 2];
}

/// The terms in groups of `N`, with the last one padded.
#[inline(always)]
fn for_each_group<T: Copy, const N: usize>(
    terms: &[T],
    padding: T,
    mut visit: impl FnMut(&[T; N]),
) {
    let (groups, rest) = terms.as_chunks::<N>();
    let read_ahead = ReadAhead::new();
    for group in groups {
        read_ahead.of(group);
        visit(group);
    }
    if !rest.is_empty() {
        let mut last = [padding; N];
        last[..rest.len()].copy_from_slice(rest);
        visit(&last);
    }
}

/// The sums of the lanes at even and at odd places.
#[inline(always)]
pub(super) fn fold_lanes<const N: usize>(mut lanes: [f64; N]) -> [f64; 2] {
    halve_lanes::<N, 2>(
        #[inline(always)]
        |lower, upper| lanes[lower] += lanes[upper],
    );
    [lanes[0], lanes[1]]
}

/// Sums of `f32`.
impl Accumulator for f64 {
    type Term = f32;
    const ZERO: f64 = -0.0;

    #[inline(always)]
    fn new(value: f64) -> f64 {
        value
    }

    #[inline(always)]
    fn plus(self, other: f64) -> f64 {
        self + other
    }

    #[inline(always)]
    fn value(self) -> f64 {
        self
    }

    #[inline(always)]
    fn alternating_sums(isa: Isa, terms: &[f32]) -> [f64; 2] {
        if !isa.has_fma() {
            return widened_sums(terms, |sum, term| sum + term);
        }
        // Conversions keep the adders busy, and `term * 1 + sum` gives the same bits on the
        // multipliers. The optimiser would undo this if it saw the 1.
        let one = black_box(1.0);
        widened_sums(
            terms,
            #[inline(always)]
            |sum, term| term.mul_add(one, sum),
        )
    }
}

#[inline(always)]
fn widened_sums(terms: &[f32], add: impl Fn(f64, f64) -> f64) -> [f64; 2] {
    let mut lanes = [-0.0; 32];
    // Adding in pairs first halves the wait for each lane's last sum.
    for_each_group::<_, 64>(
        terms,
        -0.0,
        #[inline(always)]
        |group| {
            for lane in 0..32 {
                lanes[lane] = add(lanes[lane], add(group[lane].into(), group[32 + lane].into()));
            }
        },
    );
    // Without this, the loop may get vectors as narrow as those of the last fold.
    fold_lanes(black_box(lanes))
}

/// A sum of `f64` with the rounding errors of its additions kept beside it.
#[derive(Clone, Copy)]
pub(super) struct Compensated {
    sum: f64,
    error: f64,
}

impl Accumulator for Compensated {
    type Term = f64;
    const ZERO: Self = Compensated { sum: -0.0, error: 0.0 };

    #[inline(always)]
    fn new(sum: f64) -> Self {
        Compensated { sum, error: -0.0 }
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        let (sum, lost) = two_sum(self.sum, other.sum);
        Compensated { sum, error: self.error + other.error + lost }
    }

    #[inline(always)]
    fn value(self) -> f64 {
        // An infinite sum leaves NaN as its error, and adding a zero could change a zero's sign.
        if self.error.abs() > 0.0 { self.sum + self.error } else { self.sum }
    }

    #[inline(always)]
    fn alternating_sums(_: Isa, terms: &[f64]) -> [Self; 2] {
        const LANES: usize = 16;
        let (mut sums, mut errors) = ([-0.0; LANES], [0.0; LANES]);
        // Four terms are added plainly first, which costs two roundings and saves most of the time.
        for_each_group::<_, { 4 * LANES }>(
            terms,
            -0.0,
            #[inline(always)]
            |x| {
                for lane in 0..LANES {
                    let four =
                        (x[lane] + x[LANES + lane]) + (x[2 * LANES + lane] + x[3 * LANES + lane]);
                    let (sum, lost) = two_sum(sums[lane], four);
                    (sums[lane], errors[lane]) = (sum, errors[lane] + lost);
                }
            },
        );
        halve_lanes::<LANES, 2>(
            #[inline(always)]
            |lower, upper| {
                let (sum, lost) = two_sum(sums[lower], sums[upper]);
                (sums[lower], errors[lower]) = (sum, errors[lower] + errors[upper] + lost);
            },
        );
        [0, 1].map(|lane| Compensated { sum: sums[lane], error: errors[lane] })
    }
}

/// A sum or a mean of real floats.
#[derive(Clone, Copy)]
pub(super) struct RealSum<A>(A);

impl<A: Accumulator> Reducer for RealSum<A> {
    type In = A::Term;
    type Out = A::Term;
    const EMPTY: Self = RealSum(A::ZERO);
    const MERGES_SLOWLY: bool = true;
    const WIDENS_F32: bool = size_of::<A::Term>() == size_of::<f32>();

    #[inline(always)]
    fn of(element: A::Term, _: usize) -> Self {
        RealSum(A::new(element.into()))
    }

    #[inline(always)]
    fn merge(self, later: Self) -> Self {
        RealSum(self.0.plus(later.0))
    }

    #[inline(always)]
    fn of_group<const N: usize>(x: [A::Term; N], _: usize) -> Self {
        let x = x.map(Into::<f64>::into);
        let two = |at: usize| x[at] + x[at + 1];
        RealSum(match N {
            2 => A::new(two(0)),
            4 => A::new(two(0) + two(2)),
            _ => A::new(two(0) + two(2)).plus(A::new(two(4) + two(6))),
        })
    }

    #[inline(always)]
    fn fold(self, isa: Isa, elements: &[A::Term], _: usize) -> Self {
        let [even, odd] = A::alternating_sums(isa, elements);
        RealSum(self.0.plus(even.plus(odd)))
    }

    #[inline(always)]
    fn finish(self, divisor: f64) -> A::Term {
        cast(if divisor == 1.0 { self.0.value() } else { self.0.value() / divisor })
    }
}

/// A sum or a mean of complex numbers.
#[derive(Clone, Copy)]
pub(super) struct ComplexSum<A>(RealSum<A>, RealSum<A>);

impl<A: Accumulator> Reducer for ComplexSum<A>
where
    Complex<A::Term>: Element,
{
    type In = Complex<A::Term>;
    type Out = Complex<A::Term>;
    const EMPTY: Self = ComplexSum(RealSum(A::ZERO), RealSum(A::ZERO));
    const WIDENS_F32: bool = RealSum::<A>::WIDENS_F32;

    #[inline(always)]
    fn of(z: Self::In, index: usize) -> Self {
        ComplexSum(RealSum::of(z.re, index), RealSum::of(z.im, index))
    }

    #[inline(always)]
    fn merge(self, later: Self) -> Self {
        ComplexSum(self.0.merge(later.0), self.1.merge(later.1))
    }

    #[inline(always)]
    fn fold(self, isa: Isa, elements: &[Self::In], _: usize) -> Self {
        let [re, im] = A::alternating_sums(isa, bytemuck::cast_slice(elements));
        self.merge(ComplexSum(RealSum(re), RealSum(im)))
    }

    fn finish(self, divisor: f64) -> Self::Out {
        Complex::new(self.0.finish(divisor), self.1.finish(divisor))
    }
}
