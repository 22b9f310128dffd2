//! Triangular systems.

use std::ops::RangeFull;

use super::shapes::square_order;
use super::solve::solve_each;
use crate::array::{Array, raw_of};
use crate::dtype::{ElementType, Promote};
use crate::error::Result;
use crate::ops::ArrayLike;
use crate::ops::linear_algebra::conjugated;
use crate::program::decomposition::Triangle;
use crate::storage::Raw;
use crate::storage::matrices::transposed;

/// Which system [`solve_triangular`] solves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Trans {
    /// `a x = b`.
    #[default]
    None,
    /// `aᵀ x = b`.
    Transpose,
    /// `aᴴ x = b`, with the conjugate transpose.
    Adjoint,
}

/// The options of [`solve_triangular`]. Write `..`, or start with [`lower`], [`trans`] or
/// [`unit_diagonal`].
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct TriangularOptions {
    lower: bool,
    trans: Trans,
    unit_diagonal: bool,
}

impl From<RangeFull> for TriangularOptions {
    fn from(_: RangeFull) -> Self {
        Self::default()
    }
}

/// Declares each keyword as a function that starts a chain, and as a method that continues one.
macro_rules! keywords {
    ($($(#[$doc:meta])* $name:ident: $type:ty;)*) => {$(
        $(#[$doc])*
        pub fn $name($name: $type) -> TriangularOptions {
            TriangularOptions::default().$name($name)
        }

        impl TriangularOptions {
            $(#[$doc])*
            pub fn $name(self, $name: $type) -> Self {
                TriangularOptions { $name, ..self }
            }
        }
    )*};
}

keywords! {
    /// Whether [`solve_triangular`] reads the lower triangle. By default it reads the upper.
    ///
    /// ```
    /// use xparray::{array, linalg};
    /// let (a, b) = (array![[2.0, 0.0], [1.0, 4.0]], array![2.0, 9.0]);
    /// assert_eq!(linalg::solve_triangular(&a, &b, linalg::lower(true))?, array![1.0, 2.0]);
    /// # Ok::<(), xparray::Error>(())
    /// ```
    lower: bool;

    /// Whether [`solve_triangular`] transposes the triangle that it reads.
    ///
    /// ```
    /// use xparray::{array, linalg, linalg::Trans};
    /// let (a, b) = (array![[2.0, 0.0], [1.0, 4.0]], array![4.0, 8.0]);
    /// let x = linalg::solve_triangular(&a, &b, linalg::lower(true).trans(Trans::Transpose))?;
    /// assert_eq!(x, array![1.0, 2.0]);
    /// # Ok::<(), xparray::Error>(())
    /// ```
    trans: Trans;

    /// Whether [`solve_triangular`] takes the diagonal for ones, and does not read it.
    ///
    /// ```
    /// use xparray::{array, linalg};
    /// let (a, b) = (array![[0.0, 3.0], [0.0, 0.0]], array![7.0, 2.0]);
    /// assert_eq!(linalg::solve_triangular(&a, &b, linalg::unit_diagonal(true))?, array![1.0, 2.0]);
    /// # Ok::<(), xparray::Error>(())
    /// ```
    unit_diagonal: bool;
}

/// The `x` for which `matmul(a, x)` is `b`, where only one triangle of `a` counts: by default the
/// upper. A vector takes O(n²) steps.
///
/// Shapes are as for [`solve`](super::solve), and integers count as `f64`. A NaN or an infinity
/// reaches only the unknowns that depend on it.
///
/// ```
/// use xparray::{array, linalg};
/// let a = array![[2.0, 1.0], [xparray::NAN, 4.0]];
/// assert_eq!(linalg::solve_triangular(&a, array![4.0, 8.0], ..)?, array![1.0, 2.0]);
/// # Ok::<(), xparray::Error>(())
/// ```
///
/// # Errors
/// The matrices of `a` must be square, have no zero on the diagonal, and have as many rows as
/// those of `b`.
pub fn solve_triangular<T: ElementType<Inexact: Promote<U::Inexact>>, U: ElementType>(
    a: impl ArrayLike<T>,
    b: impl ArrayLike<U>,
    options: impl Into<TriangularOptions>,
) -> Result<Array<<T::Inexact as Promote<U::Inexact>>::Output>> {
    Array::produce("solve_triangular", || substitute(raw_of(a)?, raw_of(b)?, options.into()))
}

fn substitute(a: Raw, b: Raw, options: TriangularOptions) -> Result<Raw> {
    let (a, b) = (a.cast(a.dtype().inexact())?, b.cast(b.dtype().inexact())?);
    square_order(&a)?;
    let is_turned = options.trans != Trans::None;
    let triangle =
        Triangle { is_lower: options.lower != is_turned, has_unit_diagonal: options.unit_diagonal };
    // To conjugate the other two sides of the equation spares a copy of the matrix.
    let mirrored = |x| if options.trans == Trans::Adjoint { conjugated(x) } else { Ok(x) };
    let a = if is_turned { transposed(a) } else { a };
    mirrored(solve_each(a, mirrored(b)?, Some(triangle))?)
}

crate::ops::signature::functions! {
    chapter extra;

    /// The x for which a @ x is b, reading only the upper triangle of a, or with lower the lower.
    ///
    /// trans is 0 or 'N' for a itself, 1 or 'T' for its transpose, and 2 or 'C' for its conjugate
    /// transpose. With unit_diagonal the diagonal is taken for ones. A zero on it raises LinAlgError.
    #[work(heavy(largest_size([a, b])))]
    fn linalg.solve_triangular(
        a: Array, b: Array, trans: Either<Literal, i64> = 0, lower: bool = False,
        unit_diagonal: bool = False,
    ) -> Array {
        let trans = match trans {
            Either::First("N") | Either::Second(0) => Trans::None,
            Either::First("T") | Either::Second(1) => Trans::Transpose,
            Either::First("C") | Either::Second(2) => Trans::Adjoint,
            _ => bail!(Value, "trans must be 0, 1, 2, 'N', 'T' or 'C'"),
        };
        xp::linalg::solve_triangular(a, b, xp::linalg::trans(trans).lower(lower).unit_diagonal(unit_diagonal))
    }
}
