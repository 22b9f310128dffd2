//! Diagonals, triangles and coordinate grids.

use std::ops::{Range, RangeFull};
use std::str::FromStr;

use super::filled::scalar_as;
use super::options::{Creation, ForEye, Keywords, keywords};
use crate::array::arguments::{IntList, wide};
use crate::array::{Array, Int, Ints, eval, raw_of};
use crate::backend;
use crate::dtype::{DType, ElementType, Scalar};
use crate::error::{Error, Result, Tuple, bail, named};
use crate::ops::ArrayLike;
use crate::ops::elementwise::choice::WHERE;
use crate::program::operand::Arg;
use crate::storage::memory::try_collect;
use crate::storage::{Device, Dims, Raw, Strides, layout};

/// A matrix with ones on one diagonal, and zeros elsewhere.
///
/// `size` is one length for a square matrix, or the numbers of rows and of columns. The keyword
/// [`k`](crate::k) picks another diagonal than the main one.
///
/// ```
/// # use xparray::{self as xp, array};
/// assert_eq!(xp::eye::<f64>(2, ..)?, array![[1.0, 0.0], [0.0, 1.0]]);
/// assert_eq!(xp::eye::<u8>([2, 3], xp::k(1))?, array![[0, 1, 0], [0, 0, 1]]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// There must be one or two lengths, neither negative.
pub fn eye<T: ElementType>(
    size: impl Ints,
    options: impl Creation<T, ForEye, Element = T>,
) -> Result<Array<T>> {
    Array::produce("eye", || eye_raw(&size.into_ints(), keywords(options)))
}

fn eye_raw(size: &IntList, Keywords { dtype, device, k, .. }: Keywords) -> Result<Raw> {
    let ([rows @ columns] | [rows, columns]) = size.to_shape()?[..] else {
        bail!(Shape, "takes one or two lengths, not {}", Tuple(size));
    };
    let dtype = dtype.unwrap_or(DType::Float64);
    let mut out = backend::zeros(device.unwrap_or_default(), dtype, &[rows, columns])?;
    let top = k.saturating_neg().clamp(0, rows as i128) as usize;
    let left = k.clamp(0, columns as i128) as usize;
    let len = (rows - top).min(columns - left);
    if len > 0 {
        let (first, stride) =
            ((top * columns + left) as isize, (columns as isize).saturating_add(1));
        let mut diagonal = out.make_mut()?.part(|all| all.restrided(first, &[len], &[stride]))?;
        diagonal.copy_from(&scalar_as(Scalar::Int(1), dtype)?)?;
    }
    Ok(out)
}

/// The options of [`tril`] and [`triu`]: the diagonal `k`, or `..` for the main one.
#[derive(Clone, Copy, Debug, Default)]
pub struct TriangleOptions {
    pub(crate) k: i128,
}

impl From<RangeFull> for TriangleOptions {
    fn from(_: RangeFull) -> Self {
        TriangleOptions::default()
    }
}

impl<I: Int> From<I> for TriangleOptions {
    fn from(k: I) -> Self {
        TriangleOptions { k: wide(k) }
    }
}

/// Each matrix of a stack, with zeros above diagonal `k`. Positive diagonals lie above the main one.
///
/// ```
/// # use xparray::{self as xp, array};
/// let x = array![[1, 2], [3, 4]];
/// assert_eq!(xp::tril(&x, ..)?, array![[1, 0], [3, 4]]);
/// assert_eq!(xp::tril(&x, -1)?, array![[0, 0], [3, 0]]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// The array must have at least two axes.
pub fn tril<T: ElementType>(
    x: impl ArrayLike<T>,
    k: impl Into<TriangleOptions>,
) -> Result<Array<T>> {
    Array::produce("tril", || band(&raw_of(x)?, i128::MIN..k.into().k.saturating_add(1)))
}

/// Each matrix of a stack, with zeros below diagonal `k`. Positive diagonals lie above the main one.
///
/// ```
/// # use xparray::{self as xp, array};
/// assert_eq!(xp::triu(array![[1, 2], [3, 4]], ..)?, array![[1, 2], [0, 4]]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// The array must have at least two axes.
pub fn triu<T: ElementType>(
    x: impl ArrayLike<T>,
    k: impl Into<TriangleOptions>,
) -> Result<Array<T>> {
    Array::produce("triu", || band(&raw_of(x)?, k.into().k..i128::MAX))
}

/// `x` with zeros outside a range of diagonals.
fn band(x: &Raw, diagonals: Range<i128>) -> Result<Raw> {
    let &[.., rows, columns] = x.shape() else {
        bail!(Shape, "needs at least two axes, not shape {}", Tuple(x.shape()));
    };
    if x.size() == 0 {
        return backend::zeros(x.device(), x.dtype(), x.shape());
    }
    backend::require_room(x.device(), x.dtype(), x.shape())?;
    // One flag for each diagonal from the lowest, which a view spreads along it.
    let (lowest, count) = (1 - rows as i128, rows + columns - 1);
    let place = |k: i128| k.saturating_sub(lowest).clamp(0, count as i128) as usize;
    let kept = place(diagonals.start)..place(diagonals.end);
    let mut flags = backend::zeros(x.device(), DType::Bool, &[count])?;
    flags.make_mut()?.part(|all| Ok(all.narrowed(0, kept)))?.copy_from(&Raw::from_element(true))?;
    let mask = flags.restrided(rows as isize - 1, &[rows, columns], &[-1, 1])?;
    let zero = Arg::Scalar(scalar_as(Scalar::Int(0), x.dtype())?.get_scalar(&[]));
    eval::apply(&WHERE, &mut [Arg::Borrowed(&mask), Arg::Borrowed(x), zero])?.contiguous()
}

/// The order of the first two axes in the results of [`meshgrid`]. It parses from `"xy"` or `"ij"`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Indexing {
    /// The first vector runs across the columns, and the second down the rows.
    #[default]
    Xy,
    /// Each vector runs along the axis of its own place.
    Ij,
}

impl From<RangeFull> for Indexing {
    fn from(_: RangeFull) -> Self {
        Indexing::default()
    }
}

impl FromStr for Indexing {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        named("meshgrid", || match name {
            "xy" => Ok(Indexing::Xy),
            "ij" => Ok(Indexing::Ij),
            _ => bail!(Value, "indexing must be \"xy\" or \"ij\", not {name:?}"),
        })
    }
}

/// For each coordinate vector, its value at every point of their grid, without copying.
///
/// ```
/// # use xparray::{self as xp, array};
/// let grid = xp::meshgrid([array![1, 2, 3], array![8, 9]], ..)?;
/// assert_eq!(grid[0], array![[1, 2, 3], [1, 2, 3]]);
/// assert_eq!(grid[1], array![[8, 8, 8], [9, 9, 9]]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// Every array must have one axis.
pub fn meshgrid<T: ElementType>(
    arrays: impl IntoIterator<Item: ArrayLike<T>>,
    indexing: impl Into<Indexing>,
) -> Result<Vec<Array<T>>> {
    named("meshgrid", || {
        let vectors = try_collect(arrays.into_iter().map(raw_of))?;
        grid(vectors, indexing.into())?.into_iter().map(Array::adopt).collect()
    })
}

fn grid(vectors: Vec<Raw>, indexing: Indexing) -> Result<Vec<Raw>> {
    if let Some(odd) = vectors.iter().find(|vector| vector.ndim() != 1) {
        bail!(Shape, "takes arrays of one axis, not shape {}", Tuple(odd.shape()));
    }
    layout::check_rank(vectors.len())?;
    Device::common(vectors.iter().map(Raw::device))?;
    let shape: Dims = vectors.iter().map(Raw::size).collect();
    let spread = |(axis, vector): (usize, Raw)| {
        let vector = vector.into_owned()?;
        let mut strides = Strides::from_elem(0, shape.len());
        strides[axis] = vector.strides()[0];
        let spread = vector.restrided(0, &shape, &strides)?;
        Ok(if indexing == Indexing::Xy && shape.len() > 1 { spread.swapped(0, 1) } else { spread })
    };
    vectors.into_iter().enumerate().map(spread).collect()
}

crate::ops::signature::functions! {
    chapter creation;

    /// A matrix with ones on diagonal k and zeros elsewhere.
    #[work(match n_cols {
        Value::None => n_rows.product().saturating_pow(2),
        n_cols => product([n_rows.product(), n_cols.product()]),
    })]
    fn eye(
        n_rows: i64, n_cols: Option<i64> = None, /, *,
        k: i128 = 0, dtype: Option<DType> = None, device: Option<Device> = None,
    ) -> Array {
        xp::eye([n_rows, n_cols.unwrap_or(n_rows)], xp::dtype_of(dtype).device(device).k(k))
    }

    /// Coordinate arrays for the grid that these one-dimensional arrays span.
    #[work(product(arrays.items().iter().map(Value::size)))]
    fn meshgrid(arrays: Variadic<Array>, indexing: Literal["xy", "ij"] = "xy") -> Arrays {
        xp::meshgrid(arrays, indexing.parse::<xp::Indexing>()?)
    }

    /// Each matrix of x with zeros above diagonal k.
    fn tril(x: Array, /, *, k: i128 = 0) -> Array { xp::tril(x, k) }

    /// Each matrix of x with zeros below diagonal k.
    fn triu(x: Array, /, *, k: i128 = 0) -> Array { xp::triu(x, k) }
}
