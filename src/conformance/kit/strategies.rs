//! The suite's strategies, giving the library's arrays.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::Fill;
use crate::class::Class;
use crate::conformance::model::{HostArray, Layout, spec};
use crate::conformance::references::prelude::LARGE;
use crate::conformance::runner::strategies;
use crate::conformance::subjects::native::{host, realise};
use crate::{Array, DType, DynArray, Element};

/// The dtypes of a class.
///
/// ```
/// # use xparray::{class::Class, conformance::kit};
/// let integers = kit::dtypes(Class::Integer);
/// ```
pub fn dtypes(class: Class) -> BoxedStrategy<DType> {
    select(members(class)).boxed()
}

pub(super) fn members(class: Class) -> Vec<DType> {
    DType::ALL.iter().copied().filter(|&dtype| class.contains(dtype)).collect()
}

/// Mostly small shapes of up to four axes: 0-d, empty, and with lengths around vector widths. One
/// in thirty has about half a million elements, which is enough to start threads.
///
/// ```
/// # use xparray::conformance::kit::{self, proptest::prelude::*};
/// let matrices = kit::shapes().prop_filter("two axes", |shape| shape.len() == 2);
/// ```
pub fn shapes() -> BoxedStrategy<Vec<usize>> {
    prop_oneof![29 => strategies::shape(), 1 => select(vec![vec![LARGE], vec![701, 757]])].boxed()
}

/// `N` shapes that broadcast together.
///
/// ```
/// let pairs = xparray::conformance::kit::broadcastable::<2>();
/// ```
pub fn broadcastable<const N: usize>() -> BoxedStrategy<[Vec<usize>; N]> {
    shapes()
        .prop_flat_map(|shape| std::array::from_fn(|_| strategies::broadcasting_to(shape.clone())))
        .boxed()
}

/// Arrays of a drawn shape: contiguous, transposed, reversed, stepped, offset or broadcast.
///
/// ```
/// # use xparray::conformance::kit::{self, Fill, proptest::prelude::*};
/// let anything = kit::arrays::<f32>(kit::shapes(), Fill::Awkward);
/// let probabilities = kit::arrays::<f64>(Just([2, 3]), Fill::Uniform(0.0, 1.0));
/// ```
pub fn arrays<T: Element>(
    shapes: impl Strategy<Value: Into<Vec<usize>>> + 'static,
    fill: Fill,
) -> BoxedStrategy<Array<T>> {
    dyn_arrays(T::DTYPE, shapes, fill).prop_map(typed).boxed()
}

/// As [`arrays`], with a dtype known at run time.
///
/// ```
/// # use xparray::class::Class;
/// # use xparray::conformance::kit::{self, Fill, proptest::prelude::*};
/// let numbers = kit::dtypes(Class::Numeric)
///     .prop_flat_map(|dtype| kit::dyn_arrays(dtype, kit::shapes(), Fill::Finite));
/// ```
pub fn dyn_arrays(
    dtype: DType,
    shapes: impl Strategy<Value: Into<Vec<usize>>> + 'static,
    fill: Fill,
) -> BoxedStrategy<DynArray> {
    strategies::array(dtype, shapes.prop_map(Into::into), fill).prop_map(|x| built(&x)).boxed()
}

/// The operands of an elementwise operator: `N` arrays that broadcast together, with dtypes of
/// `class` that promote.
///
/// ```
/// # use xparray::{class::Class, conformance::kit::{self, Fill}};
/// let pairs = kit::operands::<2>(Class::RealValued, Fill::Awkward);
/// ```
pub fn operands<const N: usize>(class: Class, fill: Fill) -> BoxedStrategy<[DynArray; N]> {
    // Any dtypes below one that is drawn first will promote.
    let below = move |top: DType| {
        let lower = members(class).into_iter().filter(|&x| spec::promote(x, top) == Some(top));
        vec(prop_oneof![Just(top), select(lower.collect::<Vec<_>>())], N)
    };
    (dtypes(class).prop_flat_map(below), broadcastable::<N>())
        .prop_flat_map(move |(dtypes, shapes)| {
            std::array::from_fn(|i| dyn_arrays(dtypes[i], Just(shapes[i].clone()), fill))
        })
        .boxed()
}

/// The values of `array`, in each layout that can hold any values.
///
/// ```
/// let strided = xparray::conformance::kit::layouts(&xparray::array![[1, 2], [3, 4]]);
/// ```
pub fn layouts<T: Element>(array: &Array<T>) -> BoxedStrategy<Array<T>> {
    let values = host(&array.clone().into_dyn()).expect("memory for a test's array");
    select(Layout::DENSE).prop_map(move |layout| typed(built(&values.laid_out(layout)))).boxed()
}

fn built(array: &HostArray) -> DynArray {
    realise(array).expect("memory for a test's array")
}

fn typed<T: Element>(array: DynArray) -> Array<T> {
    array.try_into().expect("the array was built with this dtype")
}
