//! The distinct elements of an array.

use super::groups::distinct;
use crate::array::{Array, raw_of};
use crate::dtype::ElementType;
use crate::error::{Result, named};
use crate::ops::ArrayLike;
use crate::program::distinct::Wanted;
use crate::storage::Raw;

macro_rules! results {
    ($($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone)]
        #[non_exhaustive]
        pub struct $name<T> {
            /// The distinct elements, as [`unique_values`] gives them.
            pub values: Array<T>,
            $($(#[$field_doc])* pub $field: Array<i64>,)*
        }

        impl<T: ElementType> std::fmt::Debug for $name<T> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_struct(stringify!($name))
                    .field("values", &self.values)
                    $(.field(stringify!($field), &self.$field))*
                    .finish()
            }
        }
    )*};
}

results! {
    /// The result of [`unique_all`].
    UniqueAll {
        /// Where each value first occurs in the flattened input.
        indices,
        /// For each element of the input, in its shape, its place in `values`.
        inverse_indices,
        /// How often each value occurs.
        counts,
    }
    /// The result of [`unique_counts`].
    UniqueCounts {
        /// How often each value occurs.
        counts,
    }
    /// The result of [`unique_inverse`].
    UniqueInverse {
        /// For each element of the input, in its shape, its place in `values`.
        inverse_indices,
    }
}

/// The distinct elements of `x`, ascending.
///
/// Every NaN is distinct, and they come last. Zeros of either sign are one value, which is the
/// first of them. Complex numbers are ordered by their real and then their imaginary part.
///
/// ```
/// use xparray::{self as xp, array};
/// assert_eq!(xp::unique_values(array![[3, 1], [3, 2]])?, array![1, 2, 3]);
/// # Ok::<(), xp::Error>(())
/// ```
pub fn unique_values<T: ElementType>(x: impl ArrayLike<T>) -> Result<Array<T>> {
    Array::produce("unique_values", || Ok(distinct(&raw_of(x)?, Wanted::default())?.values))
}

/// The [distinct elements](unique_values) of `x`, and how often each occurs.
///
/// ```
/// use xparray::{self as xp, UniqueCounts, array};
///
/// let UniqueCounts { values, counts, .. } = xp::unique_counts(array![7, 5, 7])?;
/// assert_eq!((values, counts), (array![5, 7], array![1, 2]));
/// # Ok::<(), xp::Error>(())
/// ```
pub fn unique_counts<T: ElementType>(x: impl ArrayLike<T>) -> Result<UniqueCounts<T>> {
    named("unique_counts", || {
        let found = distinct(&raw_of(x)?, Wanted { counts: true, ..Wanted::default() })?;
        Ok(UniqueCounts { values: Array::adopt(found.values)?, counts: asked_for(found.counts)? })
    })
}

/// The [distinct elements](unique_values) of `x`, and the indices that rebuild `x` from them.
///
/// ```
/// use xparray::{self as xp, array, s};
///
/// let unique = xp::unique_inverse(array![7, 5, 7])?;
/// assert_eq!(unique.values.slice(s![&unique.inverse_indices])?, array![7, 5, 7]);
/// # Ok::<(), xp::Error>(())
/// ```
pub fn unique_inverse<T: ElementType>(x: impl ArrayLike<T>) -> Result<UniqueInverse<T>> {
    named("unique_inverse", || {
        let found = distinct(&raw_of(x)?, Wanted { inverse_indices: true, ..Wanted::default() })?;
        Ok(UniqueInverse {
            values: Array::adopt(found.values)?,
            inverse_indices: asked_for(found.inverse_indices)?,
        })
    })
}

/// The [distinct elements](unique_values) of `x`, where each first occurs, the indices that rebuild
/// `x` from them, and how often each occurs.
///
/// ```
/// use xparray::{self as xp, array};
///
/// let unique = xp::unique_all(array![7, 5, 7])?;
/// assert_eq!((unique.values, unique.indices), (array![5, 7], array![1, 0]));
/// assert_eq!((unique.inverse_indices, unique.counts), (array![1, 0, 1], array![1, 2]));
/// # Ok::<(), xp::Error>(())
/// ```
pub fn unique_all<T: ElementType>(x: impl ArrayLike<T>) -> Result<UniqueAll<T>> {
    named("unique_all", || {
        let wanted = Wanted { counts: true, first_indices: true, inverse_indices: true };
        let found = distinct(&raw_of(x)?, wanted)?;
        Ok(UniqueAll {
            values: Array::adopt(found.values)?,
            indices: asked_for(found.first_indices)?,
            inverse_indices: asked_for(found.inverse_indices)?,
            counts: asked_for(found.counts)?,
        })
    })
}

fn asked_for(part: Option<Raw>) -> Result<Array<i64>> {
    Array::adopt(part.expect("it was wanted"))
}

crate::ops::signature::functions! {
    chapter set;

    /// The distinct values of x, where each first occurs, which each element is, and their counts.
    #[work(heavy(x.size()))]
    fn unique_all(x: Array, /) -> UniqueAllResult(values, indices, inverse_indices, counts) {
        xp::unique_all(x).map(|all| (all.values, all.indices, all.inverse_indices, all.counts))
    }

    /// The distinct values of x, and how often each occurs.
    #[work(heavy(x.size()))]
    fn unique_counts(x: Array, /) -> UniqueCountsResult(values, counts) {
        xp::unique_counts(x).map(|found| (found.values, found.counts))
    }

    /// The distinct values of x, and which of them each element is.
    #[work(heavy(x.size()))]
    fn unique_inverse(x: Array, /) -> UniqueInverseResult(values, inverse_indices) {
        xp::unique_inverse(x).map(|found| (found.values, found.inverse_indices))
    }

    /// The distinct values of x in ascending order.
    #[work(heavy(x.size()))]
    fn unique_values(x: Array, /) -> Array { xp::unique_values(x) }
}
