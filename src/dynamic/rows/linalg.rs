//! The rows of `ops::linalg`.

// src/ops/linalg/cholesky.rs
pub(crate) mod cholesky {
    crate::ops::signature::functions! {
        chapter linalg;

        /// The triangular factor of each Hermitian, positive definite matrix.
        #[work(heavy(x.size()))]
        fn linalg.cholesky(x: Array, /, *, upper: bool = False) -> Array {
            xp::linalg::cholesky(x, xp::linalg::upper(upper))
        }
    }
}

// src/ops/linalg/eigen.rs
pub(crate) mod eigen {
    crate::ops::signature::functions! {
        chapter linalg;

        /// The complex eigenvalues and eigenvectors of each matrix.
        #[work(heavy(x.size()))]
        fn linalg.eig(x: Array, /) -> EigResult(eigenvalues, eigenvectors) {
            xp::linalg::eig(x).map(|eig| (eig.eigenvalues, eig.eigenvectors))
        }

        /// The eigenvalues and eigenvectors of each Hermitian matrix.
        #[work(heavy(x.size()))]
        fn linalg.eigh(x: Array, /) -> EigResult(eigenvalues, eigenvectors) {
            xp::linalg::eigh(x).map(|eigh| (eigh.eigenvalues, eigh.eigenvectors))
        }

        /// The complex eigenvalues of each matrix.
        #[work(heavy(x.size()))]
        fn linalg.eigvals(x: Array, /) -> Array { xp::linalg::eigvals(x) }

        /// The eigenvalues of each Hermitian matrix, in ascending order.
        #[work(heavy(x.size()))]
        fn linalg.eigvalsh(x: Array, /) -> Array { xp::linalg::eigvalsh(x) }
    }
}

// src/ops/linalg/norm.rs
pub(crate) mod norm {
    crate::ops::signature::functions! {
        chapter linalg;

        /// A norm of each matrix: "fro", "nuc", or 1, 2 or inf with either sign.
        #[work(heavy(x.size()))]
        fn linalg.matrix_norm(
            x: Array, /, *,
            keepdims: bool = False, ord: Option<Either<Literal, f64>>["fro", "nuc"] = "fro",
        ) -> Array {
            let order: xp::linalg::Order = match ord {
                Some(Either::First(name)) => name.parse()?,
                Some(Either::Second(number)) => number.into(),
                None => (..).into(),
            };
            xp::linalg::matrix_norm(x, xp::linalg::ord(order).keepdims(keepdims))
        }

        /// The norm of order ord over some axes, by default all.
        fn linalg.vector_norm(
            x: Array, /, *, axis: Axes = None, keepdims: bool = False, ord: f64 = 2,
        ) -> Array {
            xp::linalg::vector_norm(x, xp::axis(axis).keepdims(keepdims).ord(ord))
        }
    }
}

// src/ops/linalg/products.rs
pub(crate) mod products {
    crate::ops::signature::functions! {
        chapter linalg;

        /// The cross product of vectors of length 3.
        #[work(broadcast_size([x1, x2]))]
        fn linalg.cross(x1: Array, x2: Array, /, *, axis: i64 = -1) -> Array {
            xp::linalg::cross(x1, x2, axis)
        }

        /// Each matrix to the integer power n.
        #[work(heavy(x.size()))]
        fn linalg.matrix_power(x: Array, n: i128, /) -> Array { xp::linalg::matrix_power(x, n) }

        /// The product of each element of the vector x1 with each of x2.
        #[work(product([x1.size(), x2.size()]))]
        fn linalg.outer(x1: Array, x2: Array, /) -> Array { xp::linalg::outer(x1, x2) }
    }
}

// src/ops/linalg/qr.rs
pub(crate) mod qr {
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
}

// src/ops/linalg/rank.rs
pub(crate) mod rank {
    crate::ops::signature::functions! {
        chapter linalg;

        /// How many singular values of each matrix exceed rtol times the greatest.
        #[work(heavy(x.size()))]
        fn linalg.matrix_rank(x: Array, /, *, rtol: Option<Either<Array, f64>> = None) -> Array {
            match rtol {
                Some(Either::First(each)) => xp::linalg::matrix_rank(x, each),
                Some(Either::Second(all)) => xp::linalg::matrix_rank(x, all),
                None => xp::linalg::matrix_rank(x, ..),
            }
        }

        /// The pseudo-inverse of each matrix, without singular values up to rtol times the greatest.
        #[work(heavy(x.size()))]
        fn linalg.pinv(x: Array, /, *, rtol: Option<Either<Array, f64>> = None) -> Array {
            match rtol {
                Some(Either::First(each)) => xp::linalg::pinv(x, each),
                Some(Either::Second(all)) => xp::linalg::pinv(x, all),
                None => xp::linalg::pinv(x, ..),
            }
        }
    }
}

// src/ops/linalg/solve.rs
pub(crate) mod solve {
    crate::ops::signature::functions! {
        chapter linalg;

        /// The determinant of each matrix.
        #[work(heavy(x.size()))]
        fn linalg.det(x: Array, /) -> Array { xp::linalg::det(x) }

        /// The inverse of each matrix. A singular one raises LinAlgError.
        #[work(heavy(x.size()))]
        fn linalg.inv(x: Array, /) -> Array { xp::linalg::inv(x) }

        /// The sign of each determinant, and the log of its magnitude.
        #[work(heavy(x.size()))]
        fn linalg.slogdet(x: Array, /) -> SlogdetResult(sign, logabsdet) {
            xp::linalg::slogdet(x).map(|slogdet| (slogdet.sign, slogdet.logabsdet))
        }

        /// The x for which x1 @ x is x2. A singular matrix raises LinAlgError.
        #[work(heavy(largest_size([x1, x2])))]
        fn linalg.solve(x1: Array, x2: Array, /) -> Array { xp::linalg::solve(x1, x2) }
    }
}

// src/ops/linalg/svd.rs
pub(crate) mod svd {
    crate::ops::signature::functions! {
        chapter linalg;

        /// The singular value decomposition of each matrix.
        #[work(heavy(x.size()))]
        fn linalg.svd(x: Array, /, *, full_matrices: bool = True) -> SVDResult(U, S, Vh) {
            let svd = xp::linalg::svd(x, xp::linalg::full_matrices(full_matrices))?;
            Ok((svd.u, svd.s, svd.vh))
        }

        /// The singular values of each matrix, in descending order.
        #[work(heavy(x.size()))]
        fn linalg.svdvals(x: Array, /) -> Array { xp::linalg::svdvals(x) }
    }
}

// src/ops/linalg/trace.rs
pub(crate) mod trace {
    crate::ops::signature::functions! {
        chapter linalg;

        /// A read-only view of a diagonal of each matrix. A positive offset is above the main one.
        fn linalg.diagonal(x: Array, /, *, offset: i128 = 0) -> ReadOnlyView {
            xp::linalg::diagonal(x, offset)
        }

        /// The sum of a diagonal of each matrix.
        fn linalg.trace(x: Array, /, *, offset: i128 = 0, dtype: Option<DType> = None) -> Array {
            xp::linalg::trace(x, xp::linalg::offset(offset).dtype_of(dtype))
        }
    }
}
