//! What arrays and views all tell about themselves.

use super::operand::Item;
use super::{Array, Iter, View, ViewMut};
use crate::backend;
use crate::dtype::{DType, Element, ElementType};
use crate::error::{Result, Tuple, bail, named};
use crate::storage::layout::MAX_RANK;
use crate::storage::memory::try_vec;
use crate::storage::{Device, Raw};

macro_rules! attributes {
    ($($type:ty),*) => {$(
        impl<T: ElementType> $type {
            /// The length of each axis.
            ///
            /// ```
            /// assert_eq!(xparray::array![[1, 2, 3]].shape(), [1, 3]);
            /// ```
            #[inline]
            pub fn shape(&self) -> &[usize] {
                self.raw().shape()
            }

            /// The number of axes.
            ///
            /// ```
            /// assert_eq!(xparray::array![[1, 2, 3]].ndim(), 2);
            /// ```
            #[inline]
            pub fn ndim(&self) -> usize {
                self.raw().ndim()
            }

            /// The number of elements.
            ///
            /// ```
            /// assert_eq!(xparray::array![[1, 2, 3]].size(), 3);
            /// ```
            #[inline]
            pub fn size(&self) -> usize {
                self.raw().size()
            }

            /// The type of the elements.
            ///
            /// ```
            /// assert_eq!(xparray::array![1u8].dtype(), xparray::DType::UInt8);
            /// ```
            #[inline]
            pub fn dtype(&self) -> DType {
                self.raw().dtype()
            }

            /// Where the elements live.
            ///
            /// ```
            /// assert_eq!(xparray::array![1].device(), xparray::Device::Cpu);
            /// ```
            pub fn device(&self) -> Device {
                self.raw().device()
            }
        }

        impl<T: Item> $type {
            /// The only element: a `T`, or a [`Scalar`](crate::Scalar) for a
            /// [`DynArray`](crate::DynArray).
            ///
            /// ```
            /// use xparray::{self as xp, array};
            /// assert_eq!(xp::sum(&array![1.0, 2.0], ..)?.item()?, 3.0);
            /// # Ok::<(), xp::Error>(())
            /// ```
            ///
            /// # Errors
            /// There must be exactly one element.
            pub fn item(&self) -> Result<T::Value> {
                item::<T>(self.raw())
            }
        }

        impl<T: Element> $type {
            /// A copy of the elements in row-major order.
            ///
            /// ```
            /// assert_eq!(xparray::array![[1, 2], [3, 4]].t()?.to_vec()?, [1, 3, 2, 4]);
            /// # Ok::<(), xparray::Error>(())
            /// ```
            pub fn to_vec(&self) -> Result<Vec<T>> {
                to_vec(self.raw())
            }

            /// The elements in row-major order, where they lie.
            ///
            /// ```
            /// assert_eq!(xparray::array![[1, 2], [3, 4]].as_slice()?, [1, 2, 3, 4]);
            /// # Ok::<(), xparray::Error>(())
            /// ```
            ///
            /// # Errors
            /// They must lie in that order with no gaps, which a transpose or a stepped slice does
            /// not, nor always a result computed from one. `to_vec` and `iter` take any layout.
            pub fn as_slice(&self) -> Result<&[T]> {
                named("as_slice", || contiguous(self.raw().on_host()?.as_slice()))
            }

            /// The elements in row-major order.
            ///
            /// ```
            /// assert_eq!(xparray::array![[1, 2], [3, 4]].iter()?.max(), Some(4));
            /// # Ok::<(), xparray::Error>(())
            /// ```
            pub fn iter(&self) -> Result<Iter<'_, T>> {
                named("iter", || self.raw().on_host().map(Iter::new))
            }

            /// Calls `f` on each element, in row-major order and on this thread.
            ///
            /// For a function that should be vectorised, threaded and fused, declare an
            /// [`operator!`](crate::operator).
            ///
            /// ```
            /// use xparray::array;
            /// assert_eq!(array![4u8, 7].map(u8::is_power_of_two)?, array![true, false]);
            /// # Ok::<(), xparray::Error>(())
            /// ```
            pub fn map<U: Element>(&self, f: impl FnMut(T) -> U) -> Result<Array<U>> {
                map(self.raw(), f)
            }
        }
    )*};
}

attributes!(Array<T>, View<'_, T>, ViewMut<'_, T>);

pub(super) fn contiguous<S>(slice: Option<S>) -> Result<S> {
    match slice {
        Some(slice) => Ok(slice),
        None => bail!(Layout, "the elements do not lie in row-major order without gaps"),
    }
}

fn item<T: Item>(raw: &Raw) -> Result<T::Value> {
    named("item", || {
        if raw.size() != 1 {
            bail!(Shape, "needs exactly one element, not shape {}", Tuple(raw.shape()));
        }
        Ok(T::read(raw.on_host()?, &[0; MAX_RANK][..raw.ndim()]))
    })
}

pub(super) fn to_vec<T: Element>(raw: &Raw) -> Result<Vec<T>> {
    named("to_vec", || {
        let mut vec = try_vec(raw.on_host()?.size())?;
        vec.extend_from_slice(raw.contiguous()?.elements());
        Ok(vec)
    })
}

fn map<T: Element, U: Element>(raw: &Raw, mut f: impl FnMut(T) -> U) -> Result<Array<U>> {
    Array::produce("map", || {
        let elements = raw.on_host()?.contiguous()?;
        backend::from_host(raw.device(), raw.shape(), |out| {
            out.iter_mut().zip(elements.elements()).for_each(|(out, &x)| *out = f(x));
            Ok(())
        })
    })
}
