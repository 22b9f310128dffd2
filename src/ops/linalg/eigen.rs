//! Eigenvalues and eigenvectors.

use bytemuck::cast_slice_mut;
use faer::dyn_stack::StackReq;
use faer::linalg::evd::{self, ComputeEigenvectors};
use faer::reborrow::Reborrow;
use faer::{ColMut, ColRef, MatMut};

use super::field::{C64, Field, for_field};
use super::stack::{
    Failure, NO_CONVERGENCE, Workspace, finished, finite_peak, for_each_matrix,
    keep_hermitian_part, matrix, multiply, normalise, square_order, working_copy, working_zeros,
};
use super::svd::one_svd;
use crate::array::{Array, ArrayLike, raw_of};
use crate::dtype::{DType, ElementType, class};
use crate::engine::matmul::{batch_of, stacked};
use crate::error::{Result, named};
use crate::raw::{Raw, memory};

/// The result of [`eigh`].
#[derive(Clone)]
#[non_exhaustive]
pub struct Eigh<T: ElementType> {
    /// In ascending order.
    pub eigenvalues: Array<T::Real>,
    /// Orthonormal columns, one for each eigenvalue.
    pub eigenvectors: Array<T>,
}
super::debug_fields!(Eigh: eigenvalues, eigenvectors);

/// The result of [`eig`] for matrices of `T`.
#[derive(Clone)]
#[non_exhaustive]
pub struct Eig<T: ElementType> {
    /// In no particular order.
    pub eigenvalues: Array<T::Complex>,
    /// Columns of length 1, one for each eigenvalue.
    pub eigenvectors: Array<T::Complex>,
}
super::debug_fields!(Eig: eigenvalues, eigenvectors);

/// The eigenvalues and eigenvectors of each Hermitian matrix. Only the lower triangle is read.
///
/// ```
/// use xparray::{self as xp, array, linalg};
/// let result = linalg::eigh(array![[3.0, 0.0], [0.0, -1.0]])?;
/// assert_eq!(result.eigenvalues, array![-1.0, 3.0]);
/// assert_eq!(xp::abs(result.eigenvectors)?, array![[0.0, 1.0], [1.0, 0.0]]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// The matrices must be square.
pub fn eigh<T: class::Floating>(x: impl ArrayLike<T>) -> Result<Eigh<T>> {
    named("eigh", || {
        let (values, vectors) = hermitian(&raw_of(x)?, true)?;
        Ok(Eigh { eigenvalues: Array::adopt(values)?, eigenvectors: Array::adopt(vectors)? })
    })
}

/// The eigenvalues of each Hermitian matrix, in ascending order. Only the lower triangle is read.
///
/// ```
/// use xparray::{array, linalg};
/// assert_eq!(linalg::eigvalsh(array![[3.0, 0.0], [0.0, -1.0]])?, array![-1.0, 3.0]);
/// # Ok::<(), xparray::Error>(())
/// ```
///
/// # Errors
/// The matrices must be square.
pub fn eigvalsh<T: class::Floating>(x: impl ArrayLike<T>) -> Result<Array<T::Real>> {
    Array::produce("eigvalsh", || Ok(hermitian(&raw_of(x)?, false)?.0))
}

/// The eigenvalues and right eigenvectors of each matrix, which are always complex.
///
/// ```
/// use xparray::{self as xp, array, linalg};
/// let result = linalg::eig(array![[2.0, 0.0], [0.0, 2.0]])?;
/// assert_eq!(xp::real(result.eigenvalues)?, array![2.0, 2.0]);
/// assert_eq!(xp::abs(result.eigenvectors)?, array![[1.0, 0.0], [0.0, 1.0]]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// The matrices must be square.
pub fn eig<T: class::Floating>(x: impl ArrayLike<T>) -> Result<Eig<T>> {
    named("eig", || {
        let (values, vectors) = general(&raw_of(x)?, true)?;
        Ok(Eig { eigenvalues: Array::adopt(values)?, eigenvectors: Array::adopt(vectors)? })
    })
}

/// The eigenvalues of each matrix, which are always complex, in no particular order.
///
/// ```
/// use xparray::{self as xp, array, linalg};
/// let quarter_turn = array![[0.0, -1.0], [1.0, 0.0]];
/// assert_eq!(xp::abs(xp::imag(linalg::eigvals(quarter_turn)?)?)?, array![1.0, 1.0]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// The matrices must be square.
pub fn eigvals<T: class::Floating>(x: impl ArrayLike<T>) -> Result<Array<T::Complex>> {
    Array::produce("eigvals", || Ok(general(&raw_of(x)?, false)?.0))
}

/// Takes the matrix, its eigenvalues, and its eigenvectors or nothing.
type Solver = fn(usize, [&mut [f64]; 3], &mut Workspace) -> Result<(), Failure>;

fn hermitian(x: &Raw, has_vectors: bool) -> Result<(Raw, Raw)> {
    square_order(x)?;
    let a = working_copy(x)?;
    let (solver, dtypes) = (for_field!(a, one_hermitian), [DType::Float64, a.dtype()]);
    let (values, vectors) = decompose(a, dtypes, has_vectors, solver)?;
    Ok((values.cast(x.dtype().real())?, finished(vectors, x.dtype())?))
}

fn general(x: &Raw, has_vectors: bool) -> Result<(Raw, Raw)> {
    square_order(x)?;
    let a = working_copy(x)?;
    let solver = for_field!(a, one_general);
    let (values, vectors) = decompose(a, [DType::Complex128; 2], has_vectors, solver)?;
    Ok((values.cast(x.dtype().complex())?, finished(vectors, x.dtype().complex())?))
}

fn decompose(
    mut a: Raw,
    dtypes: [DType; 2],
    has_vectors: bool,
    solver: Solver,
) -> Result<(Raw, Raw)> {
    let (n, batch) = (square_order(&a)?, stacked(batch_of(&a), &[]));
    let mut values = Raw::zeros(dtypes[0], &stacked(&batch, &[n]))?;
    let mut vectors = working_zeros(dtypes[1], &batch, n, if has_vectors { n } else { 0 })?;
    if a.size() > 0 {
        let arrays = [&mut a, &mut values, &mut vectors];
        for_each_matrix(&batch, arrays, 8, &|parts, workspace| solver(n, parts, workspace))?;
    }
    Ok((values, vectors))
}

fn wanted(vectors: &[f64]) -> ComputeEigenvectors {
    if vectors.is_empty() { ComputeEigenvectors::No } else { ComputeEigenvectors::Yes }
}

fn one_hermitian<T: Field>(
    n: usize,
    [a, values, vectors]: [&mut [f64]; 3],
    workspace: &mut Workspace,
) -> Result<(), Failure> {
    keep_hermitian_part::<T>(a, n);
    let peak = finite_peak(a).ok_or(Failure::NotFinite)?;
    let (scale, par) = (normalise(a, peak), workspace.par);
    let needs = evd::self_adjoint_evd_scratch::<T>(n, wanted(vectors), par, Default::default());
    let stack = workspace.scratch(needs.and(StackReq::new::<T>(n)))?;
    let (mut found, stack) = stack.make_with(n, |_| T::of(0.0));
    let diagonal = ColMut::from_slice_mut(&mut found).as_diagonal_mut();
    let vectors = (!vectors.is_empty()).then(|| matrix::<T>(vectors, n));
    evd::self_adjoint_evd(
        matrix::<T>(a, n).rb(),
        diagonal,
        vectors,
        par,
        stack,
        Default::default(),
    )
    .map_err(|_| NO_CONVERGENCE)?;
    values.iter_mut().zip(&*found).for_each(|(to, from)| *to = from.real_part() * scale);
    Ok(())
}

fn one_general<T: Field>(
    n: usize,
    [a, values, vectors]: [&mut [f64]; 3],
    workspace: &mut Workspace,
) -> Result<(), Failure> {
    let peak = finite_peak(a).ok_or(Failure::NotFinite)?;
    let scale = normalise(a, peak);
    let solver = if T::IS_REAL { solve_real } else { solve_complex };
    solver(n, [a, values, vectors], workspace)?;
    // `faer` does not report that it gave up, but leaves those eigenvalues as they were.
    finite_peak(values).ok_or(NO_CONVERGENCE)?;
    for column in vectors.chunks_exact_mut(2 * n) {
        let length = finite_peak(column).map_or(f64::NAN, |_| ColRef::from_slice(column).norm_l2());
        let length = if length.is_normal() { length } else { f64::NAN };
        column.iter_mut().for_each(|part| *part /= length);
    }
    // `faer`'s substitution overflows for an eigenvalue that is repeated many times over. All of
    // its vectors are then replaced together, which keeps them independent.
    let eigenvalues: &[C64] = cast_slice_mut(values);
    while let Some(lost) = vectors.chunks_exact(2 * n).position(|column| column[0].is_nan()) {
        let space = Eigenspace::of::<T>(n, a, eigenvalues[lost], workspace)?;
        let columns = vectors.chunks_exact_mut(2 * n).zip(eigenvalues);
        let equal = columns.filter(|&(_, value)| (value - eigenvalues[lost]).norm() <= space.blur);
        // The vectors repeat once they run out, as they must for a defective eigenvalue.
        for ((column, _), vector) in equal.zip(space.basis.chunks_exact(2 * n).cycle()) {
            column.copy_from_slice(vector);
        }
    }
    multiply(values, scale);
    Ok(())
}

/// The null space of `a - value I`, from its singular value decomposition.
struct Eigenspace {
    /// The parts of at least one orthonormal complex vector.
    basis: Vec<f64>,
    /// Eigenvalues this close differ only by rounding.
    blur: f64,
}

impl Eigenspace {
    fn of<T: Field>(
        n: usize,
        a: &[f64],
        value: C64,
        workspace: &mut Workspace,
    ) -> Result<Self, Failure> {
        let zeros = |len: usize| {
            let mut parts = memory::try_vec(len).map_err(|_| Failure::OutOfMemory(8 * len))?;
            parts.resize(len, 0.0);
            Ok(parts)
        };
        let (mut shifted, mut u) = (zeros(2 * n * n)?, zeros(2 * n * n)?);
        let (mut s, mut v) = (zeros(n)?, zeros(2 * n * n)?);
        let targets = shifted.iter_mut().step_by(if T::IS_REAL { 2 } else { 1 });
        targets.zip(a).for_each(|(to, from)| *to = *from);
        let diagonal = cast_slice_mut::<f64, C64>(&mut shifted).iter_mut().step_by(n + 1);
        diagonal.for_each(|element| *element -= value);
        one_svd::<C64>(n, [&mut shifted, &mut u, &mut s, &mut v], workspace)?;
        let blur = (s[0] + value.norm()) * f64::EPSILON * 2.0 * (n as f64).sqrt();
        let negligible = blur.max(s[n - 1]);
        v.drain(..2 * n * s.iter().take_while(|&&singular| singular > negligible).count());
        finite_peak(&v).ok_or(NO_CONVERGENCE)?;
        Ok(Eigenspace { basis: v, blur })
    }
}

fn solve_complex(
    n: usize,
    [a, values, vectors]: [&mut [f64]; 3],
    workspace: &mut Workspace,
) -> Result<(), Failure> {
    let par = workspace.par;
    let needs = evd::evd_scratch::<C64>(
        n,
        ComputeEigenvectors::No,
        wanted(vectors),
        par,
        Default::default(),
    );
    let stack = workspace.scratch(needs)?;
    values.fill(f64::NAN);
    let diagonal = ColMut::from_slice_mut(cast_slice_mut(values)).as_diagonal_mut();
    let right = (!vectors.is_empty()).then(|| matrix::<C64>(vectors, n));
    evd::evd_cplx(matrix::<C64>(a, n).rb(), diagonal, None, right, par, stack, Default::default())
        .map_err(|_| NO_CONVERGENCE)?;
    Ok(())
}

fn solve_real(
    n: usize,
    [a, values, vectors]: [&mut [f64]; 3],
    workspace: &mut Workspace,
) -> Result<(), Failure> {
    let par = workspace.par;
    let needs = evd::evd_scratch::<f64>(
        n,
        ComputeEigenvectors::No,
        wanted(vectors),
        par,
        Default::default(),
    );
    let len = 2 * n + vectors.len() / 2;
    let (mut found, stack) = workspace
        .scratch(needs.and(StackReq::new::<f64>(len)))?
        .make_with(len, |i| if i < n { f64::NAN } else { 0.0 });
    let (re, rest) = found.split_at_mut(n);
    let (im, packed) = rest.split_at_mut(n);
    let [re_out, im_out] =
        [&mut *re, &mut *im].map(|parts| ColMut::from_slice_mut(parts).as_diagonal_mut());
    let right = (!packed.is_empty()).then(|| MatMut::from_column_major_slice_mut(packed, n, n));
    evd::evd_real(
        matrix::<f64>(a, n).rb(),
        re_out,
        im_out,
        None,
        right,
        par,
        stack,
        Default::default(),
    )
    .map_err(|_| NO_CONVERGENCE)?;
    for (j, value) in cast_slice_mut::<f64, C64>(values).iter_mut().enumerate() {
        *value = C64::new(re[j], im[j]);
    }
    // A conjugate pair of eigenvectors comes as two columns: the real parts, then the imaginary.
    let (columns, mut j) = (cast_slice_mut::<f64, C64>(vectors), 0);
    while j * n < columns.len() {
        let is_pair = im[j] != 0.0 && j + 1 < n;
        for i in j * n..(j + 1) * n {
            columns[i] = C64::new(packed[i], if is_pair { packed[i + n] } else { 0.0 });
            if is_pair {
                columns[i + n] = columns[i].conj();
            }
        }
        j += 1 + usize::from(is_pair);
    }
    Ok(())
}
