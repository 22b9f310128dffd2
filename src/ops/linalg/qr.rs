//! The QR decomposition.

use std::ops::RangeFull;
use std::str::FromStr;

use super::shapes::floating_shape;
use crate::array::{Array, raw_of};
use crate::backend;
use crate::dtype::{ElementType, class};
use crate::error::{Error, Result, bail, named};
use crate::ops::ArrayLike;
use crate::program::decomposition::Decomposition;

/// The `mode` of [`qr`], for `m` by `n` matrices and `k = min(m, n)`.
///
/// ```
/// use xparray::linalg::QrMode;
/// assert_eq!("complete".parse::<QrMode>()?, QrMode::Complete);
/// # Ok::<(), xparray::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum QrMode {
    /// `q` is `m` by `k`, and `r` is `k` by `n`. This is what `..` gives.
    #[default]
    Reduced,
    /// `q` is `m` by `m`, and `r` is `m` by `n`.
    Complete,
}

impl From<RangeFull> for QrMode {
    fn from(_: RangeFull) -> Self {
        QrMode::Reduced
    }
}

impl FromStr for QrMode {
    type Err = Error;

    fn from_str(name: &str) -> Result<QrMode> {
        Ok(match name {
            "reduced" => QrMode::Reduced,
            "complete" => QrMode::Complete,
            _ => bail!(Value, "mode is \"reduced\" or \"complete\", not {name:?}"),
        })
    }
}

/// The result of [`qr`].
#[derive(Clone)]
#[non_exhaustive]
pub struct Qr<T: ElementType> {
    /// Has orthonormal columns.
    pub q: Array<T>,
    /// Upper triangular, with a diagonal that is real and not negative.
    pub r: Array<T>,
}
super::debug_fields!(Qr: q, r);

/// Each matrix as the product of an orthonormal and an upper triangular one.
///
/// ```
/// use xparray::{array, linalg::{self, QrMode}};
/// let x = array![[3.0], [4.0]];
/// assert_eq!(linalg::qr(&x, ..)?.r, array![[5.0]]);
/// assert_eq!(linalg::qr(&x, QrMode::Complete)?.q.shape(), [2, 2]);
/// # Ok::<(), xparray::Error>(())
/// ```
///
/// # Errors
/// The array must have at least two axes.
pub fn qr<T: class::Floating>(x: impl ArrayLike<T>, mode: impl Into<QrMode>) -> Result<Qr<T>> {
    named("qr", || {
        let x = raw_of(x)?;
        let [m, n] = floating_shape(&x)?;
        let columns = if mode.into() == QrMode::Complete { m } else { m.min(n) };
        let [q, r] = backend::decompose(&x, Decomposition::Qr { columns })?;
        Ok(Qr { q: Array::adopt(q)?, r: Array::adopt(r)? })
    })
}

crate::ops::signature::functions! {
    chapter linalg;

    /// Each matrix as Q @ R, with orthonormal columns in Q and R upper triangular.
    #[work(heavy(x.size()))]
    fn linalg.qr(
        x: Array, /, *, mode: Literal["reduced", "complete"] = "reduced",
    ) -> QRResult(Q, R) {
        xp::linalg::qr(x, mode.parse::<xp::linalg::QrMode>()?).map(|qr| (qr.q, qr.r))
    }
}
