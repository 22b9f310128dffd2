//! Diagonals and Kronecker products.

use crate::array::{Array, raw_of};
use crate::dtype::{DType, ElementType, Promote};
use crate::error::{Result, Tuple, bail};
use crate::ops::ArrayLike;
use crate::ops::extra::composing::{lazy_as, write};
use crate::program::operand::{Arg, common_device, common_dtype};
use crate::storage::{Dims, Raw};
use crate::{TriangleOptions, backend};

/// A square matrix with a vector on its diagonal `k`, or diagonal `k` of a matrix.
///
/// Write `..` for the main diagonal. Positive ones lie above it.
///
/// ```
/// # use xparray::{self as xp, array};
/// assert_eq!(xp::diag(array![1, 2], ..)?, array![[1, 0], [0, 2]]);
/// assert_eq!(xp::diag(array![[1, 2], [3, 4]], -1)?, array![3]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// `v` must have one axis or two.
pub fn diag<T: ElementType>(
    v: impl ArrayLike<T>,
    k: impl Into<TriangleOptions>,
) -> Result<Array<T>> {
    Array::produce("diag", || to_or_from_diagonal(raw_of(v)?, k.into().k))
}

fn to_or_from_diagonal(v: Raw, k: i128) -> Result<Raw> {
    let distance = usize::try_from(k.unsigned_abs()).unwrap_or(usize::MAX);
    let diagonal = |matrix: Raw| {
        let axis = usize::from(k > 0);
        let len = matrix.shape()[axis];
        let rest = matrix.narrowed(axis, distance.min(len)..len);
        let len = rest.shape()[0].min(rest.shape()[1]);
        let step = if len > 1 { rest.strides().iter().sum() } else { 0 };
        rest.restrided(0, &[len], &[step])
    };
    match *v.shape() {
        [len] => {
            let side = len.saturating_add(distance);
            let mut matrix = backend::zeros(v.device(), v.dtype(), &[side, side])?;
            matrix.make_mut()?.part(diagonal)?.copy_from(&v)?;
            Ok(matrix)
        }
        [_, _] => diagonal(v.clone())?.copy_as(v.dtype()),
        _ => bail!(Shape, "needs one axis or two, not shape {}", Tuple(v.shape())),
    }
}

/// The Kronecker product: a block for each element of `a`, which is that element times `b`.
///
/// The array with fewer axes gets more of length 1 in front.
///
/// ```
/// # use xparray::{self as xp, array};
/// assert_eq!(xp::kron(array![[1], [10]], array![[1, 2]])?, array![[1, 2], [10, 20]]);
/// assert_eq!(xp::kron(array![1, 10], array![1, 2])?, array![1, 2, 10, 20]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// The dtypes must promote.
pub fn kron<T: Promote<U>, U: ElementType>(
    a: impl ArrayLike<T>,
    b: impl ArrayLike<U>,
) -> Result<Array<T::Output>> {
    Array::produce("kron", || kronecker([a.into_arg(), b.into_arg()]))
}

fn kronecker(args: [Arg<'_>; 2]) -> Result<Raw> {
    let (dtype, device) = (common_dtype(&args)?, common_device(&args)?);
    let [a, b] = args.map(|arg| backend::transfer(arg.to_raw(dtype)?.into_owned(), device));
    let (a, b) = (a?, b?);
    let len = |x: &Raw, back: usize| x.shape().iter().nth_back(back).copied().unwrap_or(1);
    let pairs = (0..a.ndim().max(b.ndim())).rev().map(|back| [len(&a, back), len(&b, back)]);
    let shape: Dims = pairs.clone().map(|[outer, inner]| outer.saturating_mul(inner)).collect();
    let mut out = backend::unfilled(device, dtype, &shape)?;
    if out.size() == 0 {
        return Ok(out);
    }
    // The axes of the two take turns. Those of length 1 are left out, so that the rank has room.
    let axes =
        pairs.flat_map(|[outer, inner]| [[outer, 1], [1, inner]]).filter(|&lens| lens != [1, 1]);
    let spread = |x: &Raw, side: usize| {
        lazy_as(x.reshaped(&Dims::from_iter(axes.clone().map(|lens| lens[side])))?, dtype)
    };
    let (a, b) = (spread(&a, 0)?, spread(&b, 1)?);
    let split: Dims = axes.map(|[outer, inner]| outer * inner).collect();
    let products = if dtype == DType::Bool { a & b } else { a * b };
    write(&out.make_mut()?.part(|all| all.reshaped(&split))?, products)?;
    Ok(out)
}

crate::ops::signature::functions! {
    chapter extra;

    /// A square matrix with the vector v on its diagonal k, or a copy of diagonal k of the matrix v.
    ///
    /// Positive diagonals lie above the main one.
    #[work(v.size().saturating_add(k.product()).saturating_pow(2))]
    fn extra.diag(v: Array, k: i64 = 0) -> Array { xp::diag(v, k) }

    /// The Kronecker product: a block for each element of a, which is that element times b.
    #[work(a.size().saturating_mul(b.size()))]
    fn extra.kron(a: Operand, b: Operand) -> Array { xp::kron(a, b) }
}
