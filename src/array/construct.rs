//! Arrays from Rust values.

use smallvec::smallvec;

use super::operand::or_panic;
use super::{Array, Ints};
use crate::backend;
use crate::backend::host::copy_slice;
use crate::dtype::Element;
use crate::error::Result;
use crate::storage::{Device, Dims, Raw, layout};

/// An array from nested lists of elements.
///
/// ```
/// use xparray::array;
///
/// assert_eq!(array![[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]].shape(), [2, 3]);
/// assert_eq!(array![0u8; 3], array![0, 0, 0]);
/// ```
#[macro_export]
macro_rules! array {
    () => { $crate::Array::from(::std::vec::Vec::new()) };
    ($($elements:tt)*) => { $crate::Array::from([$($elements)*]) };
}

/// An element, or Rust arrays of elements nested to any depth.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an element type, nor nested arrays of one",
    note = "arrays hold bool, fixed-width integers, floats and `Complex`; for `usize` use `i64`"
)]
pub trait Nested: Sized {
    /// The type of the elements.
    type Element: Element;
    #[doc(hidden)]
    fn flatten<'a>(items: &'a [Self], shape: &mut NestedShape) -> &'a [Self::Element];
}

pub struct NestedShape(Dims);

impl<T: Element> Nested for T {
    type Element = T;

    fn flatten<'a>(items: &'a [T], _: &mut NestedShape) -> &'a [T] {
        items
    }
}

impl<N: Nested, const LEN: usize> Nested for [N; LEN] {
    type Element = N::Element;

    fn flatten<'a>(items: &'a [Self], shape: &mut NestedShape) -> &'a [N::Element] {
        shape.0.push(LEN);
        N::flatten(items.as_flattened(), shape)
    }
}

/// A zero-dimensional array from an element, or an array from nested Rust arrays.
impl<N: Nested> From<N> for Array<N::Element> {
    #[track_caller]
    fn from(nested: N) -> Self {
        let mut shape = NestedShape(Dims::new());
        let elements = N::flatten(std::slice::from_ref(&nested), &mut shape);
        copied(&shape.0, elements)
    }
}

/// Compiled once for each element type, and not for each shape of literal.
#[track_caller]
fn copied<T: Element>(shape: &[usize], elements: &[T]) -> Array<T> {
    or_panic(Array::produce("array", || {
        backend::from_host(Device::HOST, shape, |out| {
            copy_slice(elements, out);
            Ok(())
        })
    }))
}

/// A one-dimensional array that takes over the vector's memory.
impl<T: Element> From<Vec<T>> for Array<T> {
    fn from(elements: Vec<T>) -> Self {
        Array::from_vec(elements.len(), elements).expect("a vector fills its own length")
    }
}

impl<T: Element> FromIterator<T> for Array<T> {
    fn from_iter<I: IntoIterator<Item = T>>(elements: I) -> Self {
        Array::from(Vec::from_iter(elements))
    }
}

impl<T: Element> Array<T> {
    /// Takes over a vector of elements in row-major order, without a copy.
    ///
    /// ```
    /// use xparray::{Array, array};
    /// assert_eq!(Array::from_vec([2, 2], vec![1, 2, 3, 4])?, array![[1, 2], [3, 4]]);
    /// # Ok::<(), xparray::Error>(())
    /// ```
    ///
    /// # Errors
    /// The elements must fill the shape exactly.
    pub fn from_vec(shape: impl Ints, elements: Vec<T>) -> Result<Self> {
        Array::produce("from_vec", || Raw::from_vec(elements, &shape.into_ints().to_shape()?))
    }

    /// Calls `element` with each index, in row-major order.
    ///
    /// ```
    /// use xparray::{Array, array};
    /// let table = Array::from_fn([2, 2], |at| (10 * at[0] + at[1]) as i32)?;
    /// assert_eq!(table, array![[0, 1], [10, 11]]);
    /// # Ok::<(), xparray::Error>(())
    /// ```
    pub fn from_fn(shape: impl Ints, mut element: impl FnMut(&[usize]) -> T) -> Result<Self> {
        Array::produce("from_fn", || {
            let shape = shape.into_ints().to_shape()?;
            let mut index: Dims = smallvec![0; shape.len()];
            backend::from_host(Device::HOST, &shape, |outs| {
                for out in outs {
                    *out = element(&index);
                    layout::advance(&mut index, &shape);
                }
                Ok(())
            })
        })
    }
}
