//! Indexing, by Python's rules.

pub(crate) mod advanced;
pub(crate) mod basic;
mod element;
mod item;

pub use item::{Bounds, Index, NewAxis};

use super::operand::Storable;
use super::{Array, Operand, View, ViewMut};
use crate::dtype::ElementType;
use crate::error::{Result, named};
use crate::program::operand::Arg;
use crate::storage::Raw;

impl<T: ElementType> Array<T> {
    /// The part that an index written with [`s!`](crate::s) selects.
    ///
    /// It takes O(1), unless the index has a mask or an integer array: those select a copy. A write
    /// to an array while a slice of it is alive must copy it, but only once: from then on, parts of
    /// up to a quarter of the array are copied out when they are taken.
    ///
    /// ```
    /// use xparray::{array, s};
    /// assert_eq!(array![[1, 2, 3], [4, 5, 6]].slice(s![-1, 1..])?, array![5, 6]);
    /// # Ok::<(), xparray::Error>(())
    /// ```
    ///
    /// # Errors
    /// An integer that is out of bounds, a step of 0, more indices than axes, a mask that does not
    /// match its axes, or arrays that do not broadcast together.
    pub fn slice(&self, index: impl AsRef<[Index]>) -> Result<Self> {
        Array::produce("slice", || slice(self.raw(), index.as_ref()))
    }

    /// Writes a scalar, an array or an expression to the part that any index selects: Python's
    /// `x[index] = value`. Where an index repeats, the last value stays.
    ///
    /// ```
    /// use xparray::{self as xp, array, s};
    /// let mut x = array![3, -1, 4, -1];
    /// x.set(s![xp::less(&x, 0)?], 0)?;
    /// x.set(s![array![2, 0]], array![7, 8])?;
    /// assert_eq!(x, array![8, 0, 7, 0]);
    /// # Ok::<(), xparray::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`slice`](Self::slice), and the value must broadcast to the part and promote to this
    /// dtype. On any error the array is left as it was.
    pub fn set<S>(&mut self, index: impl AsRef<[Index]>, value: S) -> Result<()>
    where
        S: Operand<Kind: Storable<T>>,
    {
        named("set", || set(self.raw_mut(), index.as_ref(), value.into_arg()))
    }

    /// Borrows a part for writing, after a copy if the elements are shared.
    ///
    /// ```
    /// use xparray::{array, s};
    /// let mut x = array![1, 2, 3];
    /// *x.slice_mut(s![1..])? *= 10;
    /// assert_eq!(x, array![1, 20, 30]);
    /// # Ok::<(), xparray::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`slice`](Self::slice). Masks and integer arrays are refused: use [`set`](Self::set).
    pub fn slice_mut(&mut self, index: impl AsRef<[Index]>) -> Result<ViewMut<'_, T>> {
        named("slice_mut", || {
            self.raw_mut()
                .make_mut()?
                .part(|raw| basic::select(raw, index.as_ref()))
                .map(ViewMut::new)
        })
    }
}

fn slice(whole: &Raw, index: &[Index]) -> Result<Raw> {
    if basic::has_arrays(index) {
        return advanced::read(whole, index);
    }
    let part = basic::part(whole, index)?;
    let would_be_in_the_way = whole.note_slice() && part.size() <= whole.size() / 4;
    if would_be_in_the_way { part.copy_with_repeats(part.dtype()) } else { Ok(part) }
}

fn set(whole: &mut Raw, index: &[Index], mut value: Arg<'_>) -> Result<()> {
    // A value that shares the buffer lets go of it first, so that the whole need not be copied.
    let id = whole.buffer_id();
    match &value {
        Arg::Owned(raw) if raw.buffer_id() == id => {
            value = Arg::Owned(raw.copy_with_repeats(raw.dtype())?);
        }
        Arg::Lazy(lazy) if lazy.node()?.any_leaf(|raw| raw.buffer_id() == id) => {
            let raw = lazy.evaluate()?;
            let is_apart = raw.buffer_id() != id;
            value = Arg::Owned(if is_apart { raw } else { raw.copy_with_repeats(raw.dtype())? });
        }
        _ => {}
    }
    advanced::write(whole.make_mut()?, index, &value)
}

impl<T: ElementType> View<'_, T> {
    /// A part of the view. See [`Array::slice`].
    ///
    /// ```
    /// use xparray::{View, s};
    /// assert_eq!(View::from_slice(3, &[1, 2, 3])?.slice(s![..;2])?.to_vec()?, [1, 3]);
    /// # Ok::<(), xparray::Error>(())
    /// ```
    pub fn slice(&self, index: impl AsRef<[Index]>) -> Result<Self> {
        named("slice", || advanced::read(self.raw(), index.as_ref()).map(View::new))
    }
}

impl<T: ElementType> ViewMut<'_, T> {
    /// A part of the view. See [`Array::slice_mut`].
    ///
    /// ```
    /// use xparray::{ViewMut, s};
    /// let mut samples = [1, 2, 3];
    /// ViewMut::from_slice(3, &mut samples)?.slice_mut(s![..;2])?.assign(0)?;
    /// assert_eq!(samples, [0, 2, 0]);
    /// # Ok::<(), xparray::Error>(())
    /// ```
    pub fn slice_mut(&mut self, index: impl AsRef<[Index]>) -> Result<ViewMut<'_, T>> {
        named("slice_mut", || {
            self.raw_mut().part(|raw| basic::select(raw, index.as_ref())).map(ViewMut::new)
        })
    }

    /// Writes to the part that any index selects. See [`Array::set`].
    ///
    /// ```
    /// use xparray::{ViewMut, array, s};
    /// let mut samples = [1, 2, 3];
    /// ViewMut::from_slice(3, &mut samples)?.set(s![array![0, -1]], 0)?;
    /// assert_eq!(samples, [0, 2, 0]);
    /// # Ok::<(), xparray::Error>(())
    /// ```
    pub fn set<S>(&mut self, index: impl AsRef<[Index]>, value: S) -> Result<()>
    where
        S: Operand<Kind: Storable<T>>,
    {
        named("set", || advanced::write(self.raw_mut(), index.as_ref(), &value.into_arg()))
    }
}
