//! Decompositions, solvers and norms: the standard's `linalg` extension, with [`lstsq`] and
//! [`solve_triangular`].
//!
//! ```
//! use xparray::{array, linalg};
//!
//! let a = array![[2.0, 0.0], [1.0, 4.0]];
//! assert_eq!(linalg::solve(&a, array![2.0, 9.0])?, array![1.0, 2.0]);
//! let linalg::Svd { u, s, vh, .. } = linalg::svd(&a, ..)?;
//! # Ok::<(), xparray::Error>(())
//! ```
//!
//! The last two axes of an array hold its matrices, and any others make a stack of them. An error
//! about one matrix gives its index in the stack. A matrix that holds NaN or infinity gives NaN
//! from the standard's decompositions and solvers, and leaves the rest of the stack alone.
//!
//! Decompositions and solvers work in double precision, whatever the dtype, and round once at the
//! end. An iteration that does not converge is an error. The products within them are `faer`'s, which
//! chooses its own SIMD level. For a large matrix, the last bits may depend on the number of threads.
//! They run on the CPU even for operands on a GPU, where their results then go.

mod cholesky;
mod eigen;
mod least_squares;
mod norm;
mod products;
mod qr;
mod rank;
mod shapes;
mod solve;
mod svd;
mod trace;
mod triangular;

pub use cholesky::{CholeskyOptions, cholesky, upper};
pub use eigen::{Eig, Eigh, eig, eigh, eigvals, eigvalsh};
pub use least_squares::{Lstsq, Rcond, lstsq};
pub use norm::{MatrixNormOptions, Order, VectorNormOptions, matrix_norm, ord, vector_norm};
pub use products::{cross, matrix_power, outer};
pub use qr::{Qr, QrMode, qr};
pub use rank::{Rtol, matrix_rank, pinv};
pub use solve::{Slogdet, det, inv, slogdet, solve};
pub use svd::{Svd, SvdOptions, full_matrices, svd, svdvals};
pub use trace::{Offset, TraceOptions, diagonal, offset, trace};
pub use triangular::{Trans, TriangularOptions, lower, solve_triangular, trans, unit_diagonal};

#[doc(no_inline)]
pub use crate::{matmul, matrix_transpose, tensordot, vecdot};

/// A derived `Debug` would ask more of `T` than generic callers know.
macro_rules! debug_fields {
    ($name:ident: $($field:ident),*) => {
        impl<T: crate::ElementType> std::fmt::Debug for $name<T> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_struct(stringify!($name))$(.field(stringify!($field), &self.$field))*.finish()
            }
        }
    };
}
use debug_fields;

super::signature::gather_rows! {
    cholesky,
    eigen,
    least_squares,
    norm,
    products,
    qr,
    rank,
    solve,
    svd,
    trace,
    triangular,
}
