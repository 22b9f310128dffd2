//! Least squares: reflections reduce a tall system to a square one, whose singular values tell how
//! to solve it.

use std::ops::RangeFull;

use crate::array::{Array, DynArray, raw_of};
use crate::dtype::{DType, ElementType, Promote};
use crate::error::{ErrorKind, Result, Tuple, bail, named};
use crate::ops::ArrayLike;
use crate::ops::fetching::{fetched, only};
use crate::ops::linear_algebra::conjugated;
use crate::program::decomposition::{Decomposition, Triangle, Vectors, double};
use crate::storage::matrices::{last_two, transposed};
use crate::storage::{Device, Raw};
use crate::{self as xp, backend};

/// A band of rows with about this many elements is reflected within the cache.
const BAND_ELEMENTS: usize = 1 << 15;

/// A band has at least this many rows for each one that is left of it.
const LEAST_SHRINKAGE: usize = 16;

/// The `rcond` of [`lstsq`]: singular values up to this fraction of the largest count as zero.
///
/// It is an `f64`, or `..` for `max(rows, columns)` times the epsilon of `f64`. A number that is
/// not between 0 and 1 stands for half that epsilon.
#[derive(Clone, Copy, Debug)]
pub struct Rcond(Option<f64>);

impl From<RangeFull> for Rcond {
    fn from(_: RangeFull) -> Self {
        Rcond(None)
    }
}

impl From<f64> for Rcond {
    fn from(rcond: f64) -> Self {
        Rcond(Some(rcond))
    }
}

impl Rcond {
    fn for_side(self, longest: usize) -> Result<f64> {
        Ok(match self.0 {
            None => f64::EPSILON * longest as f64,
            Some(rcond) if rcond.is_nan() => bail!(Value, "rcond must not be NaN"),
            Some(rcond) if rcond > 0.0 && rcond < 1.0 => rcond,
            Some(_) => f64::EPSILON / 2.0,
        })
    }
}

/// The result of [`lstsq`].
#[derive(Clone)]
#[non_exhaustive]
pub struct Lstsq<T: ElementType> {
    /// The solution: a vector if `b` is one, and otherwise a column for each of its columns.
    pub x: Array<T>,
    /// The squared norm of each column of `b - a x`. Empty unless `a` has full rank, and more rows
    /// than columns.
    pub residuals: Array<T::Real>,
    /// How many singular values count.
    pub rank: usize,
    /// The singular values of `a`, in descending order.
    pub s: Array<T::Real>,
}
super::debug_fields!(Lstsq: x, residuals, rank, s);

/// The `x` that brings `matmul(a, x)` nearest to `b`, and the shortest such if there are several.
///
/// `b` is a vector, or a matrix with a column for each problem. Integers count as `f64`. See [`Rcond`].
///
/// ```
/// use xparray::{array, linalg};
/// let a = array![[0.0, 1.0], [1.0, 1.0], [2.0, 1.0]];
/// let fit = linalg::lstsq(&a, array![1.0, 2.0, 6.0], ..)?;
/// approx::assert_relative_eq!(fit.x, array![2.5, 0.5], epsilon = 1e-14);
/// assert_eq!(fit.rank, 2);
/// # Ok::<(), xparray::Error>(())
/// ```
///
/// # Errors
/// `a` must be one matrix, with as many rows as `b`, and hold neither NaN nor infinity.
pub fn lstsq<T: ElementType<Inexact: Promote<U::Inexact>>, U: ElementType>(
    a: impl ArrayLike<T>,
    b: impl ArrayLike<U>,
    rcond: impl Into<Rcond>,
) -> Result<Lstsq<<T::Inexact as Promote<U::Inexact>>::Output>> {
    named("lstsq", || {
        let ([x, residuals, s], rank) = fit(raw_of(a)?, raw_of(b)?, rcond.into())?;
        Ok(Lstsq {
            x: Array::adopt(x)?,
            residuals: Array::adopt(residuals)?,
            rank,
            s: Array::adopt(s)?,
        })
    })
}

/// The solution, the residuals and the singular values; and the rank.
fn fit(a: Raw, b: Raw, rcond: Rcond) -> Result<([Raw; 3], usize)> {
    let (shape1, shape2) = (Tuple(a.shape()), Tuple(b.shape()));
    let (&[m, n], &[rows] | &[rows, _]) = (a.shape(), b.shape()) else {
        bail!(Shape, "takes a matrix and a vector or matrix, not shapes {shape1} and {shape2}");
    };
    if rows != m {
        bail!(Shape, "shape {shape1} needs right-hand sides of {m} rows, not shape {shape2}");
    }
    let (dtype, is_vector) = (a.dtype().inexact().promote(b.dtype().inexact())?, b.ndim() == 1);
    let (device, rcond) =
        (Device::common([a.device(), b.device()].into_iter())?, rcond.for_side(m.max(n))?);
    let b = if is_vector { b.expanded(1)? } else { b };
    // Broadcast operands may be too large to copy, and then also to search for their peaks.
    for shape in [a.shape(), b.shape(), &[n, b.shape()[1]]] {
        backend::require_room(device, double(dtype), shape)?;
    }
    let (a, b) = (a.cast(double(dtype))?, b.cast(double(dtype))?);
    let a_peak = peak(&a)?;
    if !a_peak.is_finite() {
        bail!(LinAlg, "the matrix holds NaN or infinity");
    }
    let (a_scale, b_scale) = (scale_for(a_peak), scale_for(peak(&b)?));

    let mut system = System::new(times(a, a_scale)?, times(b, b_scale)?)?;
    while system.a.shape()[0] > n {
        system = system.shortened()?;
    }
    let is_reduced = m > n;
    let (x, s, rank) = system.solve(is_reduced, rcond)?;
    let residuals = match is_reduced && rank == n {
        true => times(system.residuals.into_raw(), b_scale.powi(-2))?,
        false => backend::zeros(device, DType::Float64, &[0])?,
    };
    let x = times(if is_vector { x.indexed(1, 0) } else { x }, a_scale / b_scale)?;
    let s = times(s, a_scale.recip())?;
    Ok(([x.cast(dtype)?, residuals.cast(dtype.real())?, s.cast(dtype.real())?], rank))
}

/// The real parts, and any imaginary ones.
fn parts(x: &Raw) -> impl Iterator<Item = Result<Array<f64>>> {
    (0..x.dtype().size() / size_of::<f64>()).map(|part| Array::adopt(x.clone().component(part)))
}

/// The greatest magnitude of a part, or NaN.
fn peak(x: &Raw) -> Result<f64> {
    parts(x).filter(|_| x.size() > 0).try_fold(0.0, |peak: f64, part| {
        let own: f64 = only(xp::max(xp::abs(part?.lazy()), ..)?)?;
        Ok(if own > peak || own.is_nan() { own } else { peak })
    })
}

/// A power of two that leaves room for norms above the peak, and for rounding errors below it.
fn scale_for(peak: f64) -> f64 {
    match peak {
        1e270.. => 2f64.powi(-128),
        ..1e-270 => 2f64.powi(256),
        _ => 1.0,
    }
}

fn times(x: Raw, factor: f64) -> Result<Raw> {
    if factor == 1.0 { Ok(x) } else { Ok(xp::multiply(DynArray::adopt(x)?, factor)?.into_raw()) }
}

/// Equations in double precision, with the solutions of those that they were reduced from.
struct System {
    a: Raw,
    b: Raw,
    /// For each column of `b`, the squares that no unknown can explain.
    residuals: Array<f64>,
}

impl System {
    fn new(a: Raw, b: Raw) -> Result<System> {
        let residuals = Array::adopt(backend::zeros(b.device(), DType::Float64, &b.shape()[1..])?)?;
        Ok(System { a, b, residuals })
    }

    /// Reduces each band of rows to a triangle, and keeps the rows that make no whole band.
    fn shortened(self) -> Result<System> {
        let System { a, b, mut residuals } = self;
        let ([m, n], [_, k]) = (last_two(a.shape()), last_two(b.shape()));
        let least_height = (BAND_ELEMENTS / (n + k).max(1)).max(n.saturating_mul(LEAST_SHRINKAGE));
        let bands = if n == 0 { 1 } else { (m / least_height).max(1) };
        let height = m / bands;
        let stack = |x: &Raw| {
            x.clone().narrowed(0, 0..bands * height).reshaped(&[bands, height, x.shape()[1]])
        };
        let [r, reflected] =
            backend::decompose(&stack(&a)?, Decomposition::Reflect { right: &stack(&b)? })?;
        for part in parts(&reflected.clone().narrowed(1, n..height)) {
            residuals = xp::add(residuals, xp::sum(xp::square(part?.lazy()), [0, 1])?)?;
        }
        let above_rest = |top: Raw, x: Raw| -> Result<Raw> {
            let top = top.reshaped(&[bands * n, x.shape()[1]])?;
            let rest = x.narrowed(0, bands * height..m);
            Ok(xp::concat([DynArray::adopt(top)?, DynArray::adopt(rest)?], 0)?.into_raw())
        };
        Ok(System {
            a: above_rest(r, a)?,
            b: above_rest(reflected.narrowed(1, 0..n), b)?,
            residuals,
        })
    }

    /// The shortest solution, the singular values and the rank.
    fn solve(&self, is_triangular: bool, rcond: f64) -> Result<(Raw, Raw, usize)> {
        let (System { a, b, .. }, dtype) = (self, self.a.dtype());
        let svd = |vectors| {
            let kind = Decomposition::Singular { vectors, dtype, is_scaled: false };
            let [u, s, vh, _] = backend::decompose(a, kind)?;
            let values = fetched::<f64>(s.clone())?.to_vec()?;
            let rank = values.iter().filter(|&&value| value > rcond * values[0]).count();
            Ok::<_, xp::Error>(([u, s, vh], rank))
        };
        // With full rank no singular vector is needed, and substitution is indifferent to how the
        // columns are scaled.
        let [m, n] = last_two(a.shape());
        if m == n
            && let ([_, s, _], rank) = svd(Vectors::None)?
            && rank == n
        {
            let triangle = Triangle { is_lower: false, has_unit_diagonal: false };
            let [r, right] = match is_triangular {
                true => [a.clone(), b.clone()],
                false => backend::decompose(a, Decomposition::Reflect { right: b })?,
            };
            match backend::decompose(&r, Decomposition::Substitute { right: &right, triangle }) {
                Err(error) if error.kind() == ErrorKind::LinAlg => {}
                solved => return solved.map(|[x]| (x, s, rank)),
            }
        }
        let ([u, s, vh], rank) = svd(Vectors::Thin)?;
        let adjoint = |x| conjugated(transposed(x));
        let projected = backend::matmul(&adjoint(u.narrowed(1, 0..rank))?, b, dtype)?;
        let divisors = DynArray::adopt(s.clone().narrowed(0, 0..rank).expanded(1)?)?;
        let weights = xp::divide(DynArray::adopt(projected)?, divisors)?.into_raw();
        Ok((backend::matmul(&adjoint(vh.narrowed(0, 0..rank))?, &weights, dtype)?, s, rank))
    }
}

crate::ops::signature::functions! {
    chapter extra;

    /// The x that brings a @ x nearest to b, and the shortest such if there are several.
    ///
    /// Singular values up to rcond times the greatest count as zero; by default rcond is
    /// max(M, N) times the epsilon of float64. With x come the squared norm of each column of
    /// b - a @ x (none unless a is tall and of full rank), the rank, and the singular values.
    #[work(heavy(largest_size([a, b])))]
    fn linalg.lstsq(
        a: Array, b: Array, rcond: Option<f64> = None,
    ) -> LstsqResult(x, residuals, rank: i64, s) {
        let fit = xp::linalg::lstsq(a, b, Rcond(rcond))?;
        Ok((fit.x, fit.residuals, fit.rank as i64, fit.s))
    }
}
