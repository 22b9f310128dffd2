//! Proptest strategies for the parts of a call.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use super::fill::Fill;
use super::search::{draw, runner};
use crate::DType;
use crate::conformance::model::{HostArray, Layout, SMALL, Scalar, Value};

/// Lengths on both sides of every vector width and unrolling, and of small blocks.
pub(crate) const TAILS: [usize; 24] = [
    1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 129, 255, 257, 1025, 4099,
];

/// Small shapes of up to four axes, 0-d and empty ones included. Some have one axis with a length
/// around a vector width.
pub(crate) fn shape() -> BoxedStrategy<Vec<usize>> {
    let length = prop_oneof![12 => 1..6usize, 1 => Just(0)];
    let with_tail = (vec(1..4usize, 0..3), select(&TAILS[..20]), 0..3usize).prop_map(
        |(mut shape, length, axis)| {
            shape.insert(axis.min(shape.len()), length);
            shape
        },
    );
    prop_oneof![3 => vec(length, 0..5), 1 => with_tail].boxed()
}

/// `count` shapes that broadcast together.
pub(crate) fn broadcastable(count: usize) -> BoxedStrategy<Vec<Vec<usize>>> {
    shape().prop_flat_map(move |shape| vec(broadcasting_to(shape), count)).boxed()
}

/// Shapes that broadcast to `shape`; often `shape` itself.
pub(crate) fn broadcasting_to(shape: Vec<usize>) -> BoxedStrategy<Vec<usize>> {
    let parts = (Just(shape.clone()), 0..=shape.len(), vec(any::<bool>(), shape.len()));
    let reduced = parts.prop_map(|(shape, dropped, ones)| {
        let lengths = shape.into_iter().zip(ones).skip(dropped);
        lengths.map(|(length, one)| if one { 1 } else { length }).collect()
    });
    prop_oneof![Just(shape), reduced].boxed()
}

/// An element of the fill; or now and then 0, 1 or 2, unless the fill is a range.
pub(crate) fn element(dtype: DType, fill: Fill) -> impl Strategy<Value = Scalar> + Clone + use<> {
    let is_range = matches!(fill, Fill::Whole(..) | Fill::Uniform(..));
    ((0..48u8).no_shrink(), fill.of(dtype)).prop_map(move |(small, drawn)| {
        if small < 3 && !is_range { Scalar::from(small).cast(dtype) } else { drawn }
    })
}

/// An array of the given shape, in any of `layouts`. Every element is drawn on its own.
pub(crate) fn array_in(
    layouts: &'static [Layout],
    dtype: DType,
    shape: Vec<usize>,
    fill: Fill,
) -> BoxedStrategy<HostArray> {
    let size: usize = shape.iter().product();
    let contiguous = if size <= SMALL {
        vec(element(dtype, fill), size).prop_map(move |x| HostArray::new(dtype, &shape, x)).boxed()
    } else {
        // A long array shrinks through its shape, since its elements are too many to try.
        let filled = Just(shape).prop_perturb(move |shape, generator| {
            let mut runner = runner(generator);
            HostArray::new(dtype, &shape, (0..size).map(|_| draw(fill.of(dtype), &mut runner)))
        });
        filled.prop_ind_flat_map(Just).boxed()
    };
    (select(layouts), contiguous).prop_map(|(layout, x)| x.laid_out(layout)).boxed()
}

/// An array of a drawn shape, in any layout.
pub(crate) fn array(
    dtype: DType,
    shapes: impl Strategy<Value = Vec<usize>> + 'static,
    fill: Fill,
) -> BoxedStrategy<HostArray> {
    shapes.prop_flat_map(move |shape| array_in(&Layout::ALL, dtype, shape, fill)).boxed()
}

/// Some of `ndim` axes in any order, each counted from either end. There must be at least one.
pub(crate) fn axis_list(ndim: usize) -> BoxedStrategy<Vec<i64>> {
    let chosen = subsequence((0..ndim as i64).collect::<Vec<_>>(), 1..=ndim).prop_shuffle();
    let signed = move |(axes, from_end): (Vec<i64>, Vec<bool>)| {
        let signed = axes.into_iter().zip(from_end);
        signed.map(|(axis, from_end)| axis - ndim as i64 * i64::from(from_end)).collect()
    };
    (chosen, vec(any::<bool>(), ndim)).prop_map(signed).boxed()
}

/// An `axis` argument of a reduction: `None`, an integer, or a tuple.
pub(crate) fn axes(ndim: usize) -> BoxedStrategy<Value> {
    if ndim == 0 {
        return Just(Value::None).boxed();
    }
    let one = (-(ndim as i64)..ndim as i64).prop_map(Value::from);
    prop_oneof![Just(Value::None), one, axis_list(ndim).prop_map(Value::from)].boxed()
}
