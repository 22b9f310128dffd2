//! Proptest strategies for the parts of a call.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use super::fill::{Fill, Rng, TAILS};
use crate::DType;
use crate::conformance::model::host::{PERIOD, SMALL};
use crate::conformance::model::layout::Layout;
use crate::conformance::model::{HostArray, Scalar, Value};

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

/// An element, which shrinks towards 0, 1 or 2 where the fill has them.
pub(crate) fn element(dtype: DType, fill: Fill) -> BoxedStrategy<Scalar> {
    let drawn = any::<u64>().no_shrink().prop_map(move |seed| fill.value(dtype, &Rng::new(seed)));
    match fill {
        Fill::Whole(..) | Fill::Uniform(..) => drawn.boxed(),
        _ => {
            prop_oneof![1 => (0..3i128).prop_map(move |x| Scalar::Int(x).cast(dtype)), 15 => drawn]
                .boxed()
        }
    }
}

/// An array of the given shape, in any of `layouts`.
pub(crate) fn array_in(
    layouts: &'static [Layout],
    dtype: DType,
    shape: Vec<usize>,
    fill: Fill,
) -> BoxedStrategy<HostArray> {
    let size: usize = shape.iter().product();
    (select(layouts), vec(element(dtype, fill), if size > SMALL { PERIOD } else { size }))
        .prop_map(move |(layout, values)| {
            HostArray::vector(dtype, values).cycled(&shape).laid_out(layout)
        })
        .boxed()
}

/// An array of a drawn shape, in any layout.
pub(crate) fn array(
    dtype: DType,
    shapes: impl Strategy<Value = Vec<usize>> + 'static,
    fill: Fill,
) -> BoxedStrategy<HostArray> {
    shapes.prop_flat_map(move |shape| array_in(&Layout::ALL, dtype, shape, fill)).boxed()
}

/// One of `ndim` axes, counted from either end. There must be at least one.
pub(crate) fn axis(ndim: usize) -> BoxedStrategy<i64> {
    (-(ndim as i64)..ndim as i64).boxed()
}

/// An `axis` argument of a reduction: `None`, an integer, or a tuple in any order.
pub(crate) fn axes(ndim: usize) -> BoxedStrategy<Value> {
    if ndim == 0 {
        return Just(Value::None).boxed();
    }
    let chosen = subsequence((0..ndim as i64).collect::<Vec<_>>(), 1..=ndim).prop_shuffle();
    let tuple = (chosen, vec(any::<bool>(), ndim)).prop_map(move |(axes, from_end)| {
        let signed = axes.into_iter().zip(from_end);
        signed.map(|(axis, from_end)| axis - ndim as i64 * i64::from(from_end)).collect::<Vec<_>>()
    });
    prop_oneof![Just(Value::None), axis(ndim).prop_map(Value::from), tuple.prop_map(Value::from)]
        .boxed()
}
