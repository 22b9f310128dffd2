//! A block of values, and where it belongs.

use smallvec::smallvec;

use super::grid::Region;
use crate::array::{Array, DynArray};
use crate::dtype::ElementType;
use crate::error::{Result, Tuple, bail};
use crate::storage::Dims;

/// A rectangular part of a larger array, with the same number of axes.
///
/// A file is cut the way it is stored, so a slab need not hold whole rows. Any array converts into
/// a slab that stands on its own.
///
/// ```
/// use xparray::array;
/// use xparray::stream::Slab;
///
/// let slab = Slab::from(array![[1, 2, 3]]);
/// assert_eq!(slab.values().shape(), [1, 3]);
/// ```
#[derive(Clone, Debug)]
pub struct Slab {
    pub(crate) values: DynArray,
    /// Of the shape of `values`.
    pub(crate) missing: Option<Array<bool>>,
    pub(crate) start: Dims,
    pub(crate) whole: Dims,
    /// A transform reshaped a part of some rows, so nobody knows which columns these are.
    pub(crate) has_lost_columns: bool,
}

impl Slab {
    /// The values, in any layout.
    ///
    /// ```
    /// # use xparray::{array, stream::Slab};
    /// assert_eq!(Slab::from(array![1, 2]).values(), &array![1, 2].into_dyn());
    /// ```
    pub fn values(&self) -> &DynArray {
        &self.values
    }

    /// True at the values that the source marks as missing, as netCDF does; `None` if there are none.
    ///
    /// ```
    /// # use xparray::{array, stream::Slab};
    /// assert!(Slab::from(array![1.0, f64::NAN]).missing().is_none());
    /// ```
    pub fn missing(&self) -> Option<&Array<bool>> {
        self.missing.as_ref()
    }

    /// The index that the first value has in the larger array.
    ///
    /// ```
    /// # use xparray::{array, stream::Slab};
    /// assert_eq!(Slab::from(array![[1, 2]]).start(), [0, 0]);
    /// ```
    pub fn start(&self) -> &[usize] {
        &self.start
    }

    /// The shape of the larger array.
    ///
    /// ```
    /// # use xparray::{array, stream::Slab};
    /// assert_eq!(Slab::from(array![[1, 2]]).whole_shape(), [1, 2]);
    /// ```
    pub fn whole_shape(&self) -> &[usize] {
        &self.whole
    }

    /// The same place with other values.
    pub(super) fn with_values(&self, values: DynArray) -> Result<Slab> {
        if values.shape() == self.values.shape() {
            return Ok(Slab { values, ..self.clone() });
        }
        if self.missing.is_some() {
            let (from, to) = (Tuple(self.values.shape()), Tuple(values.shape()));
            bail!(
                Shape,
                "a transform turned shape {from} into {to}, which loses the missing values"
            );
        }
        let mut slab = Slab::from(values);
        let row = self.values.shape().get(1..);
        if row.is_some() && slab.values.shape().get(1..) == row {
            // Only the number of rows has changed.
            slab.start[1..].copy_from_slice(&self.start[1..]);
            slab.whole[1..].copy_from_slice(&self.whole[1..]);
        } else {
            slab.has_lost_columns = row != self.whole.get(1..);
        }
        slab.has_lost_columns |= self.has_lost_columns;
        Ok(slab)
    }

    /// A region of these values, in O(1).
    pub(super) fn part(&self, region: &Region) -> Result<Slab> {
        let missing = self.missing.as_ref().map(|mask| Array::adopt(region.of(mask.raw().clone())));
        Ok(Slab {
            values: Array::adopt(region.of(self.values.raw().clone()))?,
            missing: missing.transpose()?,
            start: self.start.iter().zip(&region.start).map(|(own, more)| own + more).collect(),
            whole: self.whole.clone(),
            has_lost_columns: self.has_lost_columns,
        })
    }
}

impl<T: ElementType> From<Array<T>> for Slab {
    fn from(values: Array<T>) -> Slab {
        let (start, whole) = (smallvec![0; values.ndim()], Dims::from_slice(values.shape()));
        Slab { values: values.into_dyn(), missing: None, start, whole, has_lost_columns: false }
    }
}

impl<T: ElementType> From<&Array<T>> for Slab {
    fn from(values: &Array<T>) -> Slab {
        values.clone().into()
    }
}
