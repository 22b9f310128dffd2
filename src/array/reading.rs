//! The methods that describe, lend and copy out elements, for every kind of array alike.

use ndarray::ArrayViewD;

use super::arguments::{resolve_axis, wide};
use super::index::basic::resolve_position;
use super::operand::{Arr, Item};
use super::{Array, Expr, Index, Int, Ints, Iter, Operand, Rows, View, ViewMut, interop};
use crate::backend;
use crate::dtype::{DType, Element, ElementType};
use crate::error::{Result, Tuple, bail, named};
use crate::program::graph::Lazy;
use crate::storage::layout::MAX_RANK;
use crate::storage::memory::try_vec;
use crate::storage::{Device, Dims, Raw};

/// Declares each method in the trait, and on the types, where callers then need no import.
macro_rules! reading {
    (
        everywhere $everywhere:tt
        as_views $as_views:tt
    ) => {
        /// How an [`ArrayLike`](crate::ArrayLike) is described and read.
        ///
        /// The methods are those of [`Array`]. An expression is computed when its elements are
        /// first needed, and keeps them; asked for its shape, one that holds an error panics.
        pub trait Readable<T>: Operand<Kind = Arr<T>> {
            reading!(@brief [] $everywhere);
            reading!(@brief [] $as_views);
        }

        impl<T: ElementType> Array<T> {
            reading!(@documented $everywhere);
        }

        impl<T: ElementType> View<'_, T> {
            reading!(@brief [pub] $everywhere);
        }

        impl<T: ElementType> ViewMut<'_, T> {
            reading!(@brief [pub] $everywhere);
            reading!(@brief [pub] $as_views);
        }
    };
    (@documented { $(
        $(#[doc = $doc:literal])* fn $name:ident [$($signature:tt)*] $body:block
    )* }) => {$(
        $(#[doc = $doc])*
        #[inline]
        pub fn $name $($signature)* $body
    )*};
    (@brief $visibility:tt { $(
        $(#[doc = $doc:literal])* fn $name:ident $signature:tt $body:block
    )* }) => {$(
        reading!(@one $visibility $name $signature $body);
    )*};
    (@one [$($visibility:tt)?] $name:ident [$($signature:tt)*] $body:block) => {
        #[doc = concat!("See [`Array::", stringify!($name), "`].")]
        #[inline]
        $($visibility)? fn $name $($signature)* $body
    };
}

#[diagnostic::do_not_recommend]
impl<T, A: Operand<Kind = Arr<T>>> Readable<T> for A {}

reading! {
    everywhere {
        /// The length of each axis.
        ///
        /// ```
        /// assert_eq!(xparray::array![[1, 2, 3]].shape(), [1, 3]);
        /// ```
        fn shape [(&self) -> &[usize]] { self.as_lent().outline().1 }

        /// The number of axes.
        ///
        /// ```
        /// assert_eq!(xparray::array![[1, 2, 3]].ndim(), 2);
        /// ```
        fn ndim [(&self) -> usize] { self.shape().len() }

        /// The number of elements.
        ///
        /// ```
        /// assert_eq!(xparray::array![[1, 2, 3]].size(), 3);
        /// ```
        fn size [(&self) -> usize] { self.shape().iter().product() }

        /// The type of the elements.
        ///
        /// ```
        /// assert_eq!(xparray::array![1u8].dtype(), xparray::DType::UInt8);
        /// ```
        fn dtype [(&self) -> DType] { self.as_lent().outline().0 }

        /// Where the elements live.
        ///
        /// ```
        /// assert_eq!(xparray::array![1].device(), xparray::Device::Cpu);
        /// ```
        fn device [(&self) -> Device] { self.as_lent().outline().2 }

        /// The only element: a `T`, or a [`Scalar`](crate::Scalar) for a
        /// [`DynArray`](crate::DynArray).
        ///
        /// ```
        /// assert_eq!(xparray::array![1.0, 2.0].sum(..)?.item()?, 3.0);
        /// # Ok::<(), xparray::Error>(())
        /// ```
        ///
        /// # Errors
        /// There must be exactly one element.
        fn item [(&self) -> Result<T::Value> where T: Item] { item::<T>(self.as_lent().raw()?) }

        /// The element at a position on each axis. Negative ones count from the end.
        ///
        /// ```
        /// let x = xparray::array![[1, 2], [3, 4]];
        /// assert_eq!(x.get([-1, 0])?, x[[1, 0]]);
        /// assert!(x.get([2, 0]).is_err());
        /// # Ok::<(), xparray::Error>(())
        /// ```
        fn get [(&self, index: impl Ints) -> Result<T::Value> where T: Item] {
            let raw = self.as_lent().raw()?;
            Ok(T::read(raw, &named("get", || positions(raw, &index.into_ints()))?))
        }

        /// A copy of the elements in row-major order.
        ///
        /// ```
        /// assert_eq!(xparray::array![[1, 2], [3, 4]].t()?.to_vec()?, [1, 3, 2, 4]);
        /// # Ok::<(), xparray::Error>(())
        /// ```
        fn to_vec [(&self) -> Result<Vec<T>> where T: Element] { to_vec(self.as_lent().raw()?) }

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
        fn as_slice [(&self) -> Result<&[T]> where T: Element] {
            named("as_slice", || contiguous(self.as_lent().raw()?.on_host()?.as_slice()))
        }

        /// Lends the elements to `ndarray`, in any layout.
        ///
        /// ```
        /// assert_eq!(xparray::array![[1.0, 2.0]].as_ndarray()?.sum(), 3.0);
        /// # Ok::<(), xparray::Error>(())
        /// ```
        fn as_ndarray [(&self) -> Result<ArrayViewD<'_, T>> where T: Element] {
            named("as_ndarray", || interop::lend(self.as_lent().raw()?))
        }

        /// The elements in row-major order.
        ///
        /// ```
        /// assert_eq!(xparray::array![[1, 2], [3, 4]].iter()?.max(), Some(4));
        /// # Ok::<(), xparray::Error>(())
        /// ```
        fn iter [(&self) -> Result<Iter<'_, T>> where T: Element] {
            named("iter", || self.as_lent().raw()?.on_host().map(Iter::new))
        }

        /// A view of each part along the first axis: the rows of a matrix.
        ///
        /// ```
        /// for (i, row) in xparray::array![[0, 0], [1, 1]].rows()?.enumerate() {
        ///     assert_eq!(row[1], i as i32);
        /// }
        /// # Ok::<(), xparray::Error>(())
        /// ```
        ///
        /// # Errors
        /// There must be an axis.
        fn rows [(&self) -> Result<Rows<'_, T>> where T: ElementType] {
            named("rows", || Rows::new(View::new(self.as_lent().raw()?.clone())))
        }

        /// Views of the parts before a position on an axis, and from it on.
        ///
        /// ```
        /// let x = xparray::array![1, 2, 3];
        /// let (train, test) = x.split_at(0, 2)?;
        /// assert_eq!((train.size(), test[0]), (2, 3));
        /// # Ok::<(), xparray::Error>(())
        /// ```
        ///
        /// # Errors
        /// The position may be at most the axis's length. A negative one counts from the end.
        fn split_at [
            (&self, axis: impl Int, position: impl Int) -> Result<(View<'_, T>, View<'_, T>)>
            where T: ElementType
        ] {
            let whole = self.as_lent().raw()?;
            let (axis, at) = named("split_at", || cut(whole, wide(axis), wide(position)))?;
            let part = |range| View::new(whole.clone().narrowed(axis, range));
            Ok((part(0..at), part(at..whole.shape()[axis])))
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
        fn map [<U: Element>(&self, f: impl FnMut(T) -> U) -> Result<Array<U>> where T: Element] {
            map(self.as_lent().raw()?, f)
        }

        /// The elements cast to `U`.
        ///
        /// Integers wrap. Floats truncate and saturate on the way to an integer, and NaN gives 0.
        /// Anything but zero is `true`.
        ///
        /// ```
        /// use xparray::array;
        /// assert_eq!(array![-1.5, 300.0].astype::<u8>()?, array![0, 255]);
        /// # Ok::<(), xparray::Error>(())
        /// ```
        ///
        /// # Errors
        /// A complex array does not cast to a real type other than `bool`.
        fn astype [<U: Element>(&self) -> Result<Array<U>>] {
            Array::produce("astype", || self.as_lent().raw()?.cast(U::DTYPE))
        }

        /// The same bits read as `U`, in O(1) unless they are borrowed.
        ///
        /// ```
        /// use xparray::array;
        /// assert_eq!(array![1.0f32].bitcast::<u32>()?, array![0x3f80_0000]);
        /// # Ok::<(), xparray::Error>(())
        /// ```
        ///
        /// # Errors
        /// `U` must have the size of the elements, and must not be `bool`.
        fn bitcast [<U: Element>(&self) -> Result<Array<U>>] {
            Array::produce("bitcast", || self.as_lent().raw()?.bitcast(U::DTYPE))
        }

        /// The same array on `device`.
        ///
        /// ```
        /// use xparray::{Device, array};
        /// assert_eq!(array![1].to_device(Device::Cpu)?.device(), Device::Cpu);
        /// # Ok::<(), xparray::Error>(())
        /// ```
        fn to_device [(&self, device: Device) -> Result<Array<T>> where T: ElementType] {
            Array::produce("to_device", || backend::transfer(self.as_lent().raw()?.clone(), device))
        }

        /// The elements as an array of their own. Only borrowed ones are copied.
        ///
        /// ```
        /// use xparray::{View, array};
        /// assert_eq!(View::from_slice(2, &[1, 2])?.to_array()?, array![1, 2]);
        /// # Ok::<(), xparray::Error>(())
        /// ```
        fn to_array [(&self) -> Result<Array<T>> where T: ElementType] {
            Array::produce("to_array", || self.as_lent().arg().into_raw())
        }

        /// Starts an expression, which runs in one pass when it is evaluated. See [`Expr`].
        ///
        /// ```
        /// use xparray::array;
        /// let x = array![1.0, 2.0];
        /// assert_eq!((x.lazy() * &x + 1.0).eval()?, array![2.0, 5.0]);
        /// # Ok::<(), xparray::Error>(())
        /// ```
        fn lazy [(&self) -> Expr<T> where T: ElementType] { Expr::new(Lazy::of(self.as_lent().arg())) }
    }

    // An `Array` gives arrays here, and a `View` views that may outlive it.
    as_views {
        fn slice [(&self, index: impl AsRef<[Index]>) -> Result<View<'_, T>> where T: ElementType] {
            View::new(self.as_lent().raw()?.clone()).slice(index)
        }

        fn t [(&self) -> Result<View<'_, T>> where T: ElementType] {
            View::new(self.as_lent().raw()?.clone()).t()
        }

        fn mt [(&self) -> Result<View<'_, T>> where T: ElementType] {
            View::new(self.as_lent().raw()?.clone()).mt()
        }
    }
}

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

fn positions(raw: &Raw, index: &[i128]) -> Result<Dims> {
    let rank = raw.on_host()?.ndim();
    if index.len() != rank {
        bail!(Index, "an array of rank {rank} takes {rank} positions, not {}", index.len());
    }
    let each = index.iter().zip(raw.shape()).enumerate();
    each.map(|(axis, (&position, &len))| resolve_position(position, len, axis)).collect()
}

/// The axis and the position of a split.
pub(super) fn cut(raw: &Raw, axis: i128, position: i128) -> Result<(usize, usize)> {
    let axis = resolve_axis(axis, raw.ndim())?;
    let len = raw.shape()[axis];
    Ok((axis, if position == len as i128 { len } else { resolve_position(position, len, axis)? }))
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
