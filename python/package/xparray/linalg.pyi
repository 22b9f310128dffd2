# From here on, tools/write_stubs.py writes this file from the table of functions.

from typing import Literal

from . import (
    Array,
    EigResult,
    LstsqResult,
    QRResult,
    SlogdetResult,
    SVDResult,
    _DType,
    _Ints,
    _Operand,
)

class LinAlgError(ValueError): ...

def cholesky(x: _Operand, /, *, upper: bool = False) -> Array:
    """The triangular factor of each Hermitian, positive definite matrix."""

def cross(x1: _Operand, x2: _Operand, /, *, axis: int = -1) -> Array:
    """The cross product of vectors of length 3."""

def det(x: _Operand, /) -> Array:
    """The determinant of each matrix."""

def diagonal(x: _Operand, /, *, offset: int = 0) -> Array:
    """A read-only view of a diagonal of each matrix. A positive offset is above the main one."""

def eig(x: _Operand, /) -> EigResult:
    """The complex eigenvalues and eigenvectors of each matrix."""

def eigh(x: _Operand, /) -> EigResult:
    """The eigenvalues and eigenvectors of each Hermitian matrix."""

def eigvals(x: _Operand, /) -> Array:
    """The complex eigenvalues of each matrix."""

def eigvalsh(x: _Operand, /) -> Array:
    """The eigenvalues of each Hermitian matrix, in ascending order."""

def inv(x: _Operand, /) -> Array:
    """The inverse of each matrix. A singular one raises LinAlgError."""

def lstsq(a: _Operand, b: _Operand, rcond: float | None = None) -> LstsqResult:
    """The x that brings a @ x nearest to b, and the shortest such if there are several.

    Singular values up to rcond times the greatest count as zero; by default rcond is
    max(M, N) times the epsilon of float64. With x come the squared norm of each column of
    b - a @ x (none unless a is tall and of full rank), the rank, and the singular values.
    """

def matmul(x1: _Operand, x2: _Operand, /) -> Array:
    """The matrix product, over stacks of matrices that broadcast."""

def matrix_norm(
    x: _Operand, /, *, keepdims: bool = False, ord: Literal["fro", "nuc"] | float | None = "fro"
) -> Array:
    """A norm of each matrix: "fro", "nuc", or 1, 2 or inf with either sign."""

def matrix_power(x: _Operand, n: int, /) -> Array:
    """Each matrix to the integer power n."""

def matrix_rank(x: _Operand, /, *, rtol: _Operand | float | None = None) -> Array:
    """How many singular values of each matrix exceed rtol times the greatest."""

def matrix_transpose(x: _Operand, /) -> Array:
    """x with its last two axes swapped."""

def outer(x1: _Operand, x2: _Operand, /) -> Array:
    """The product of each element of the vector x1 with each of x2."""

def pinv(x: _Operand, /, *, rtol: _Operand | float | None = None) -> Array:
    """The pseudo-inverse of each matrix, without singular values up to rtol times the greatest."""

def qr(x: _Operand, /, *, mode: Literal["reduced", "complete"] = "reduced") -> QRResult:
    """Each matrix as Q @ R, with orthonormal columns in Q and R upper triangular."""

def slogdet(x: _Operand, /) -> SlogdetResult:
    """The sign of each determinant, and the log of its magnitude."""

def solve(x1: _Operand, x2: _Operand, /) -> Array:
    """The x for which x1 @ x is x2. A singular matrix raises LinAlgError."""

def solve_triangular(
    a: _Operand, b: _Operand, trans: str | int = 0, lower: bool = False, unit_diagonal: bool = False
) -> Array:
    """The x for which a @ x is b, reading only the upper triangle of a, or with lower the lower.

    trans is 0 or 'N' for a itself, 1 or 'T' for its transpose, and 2 or 'C' for its conjugate
    transpose. With unit_diagonal the diagonal is taken for ones. A zero on it raises LinAlgError.
    """

def svd(x: _Operand, /, *, full_matrices: bool = True) -> SVDResult:
    """The singular value decomposition of each matrix."""

def svdvals(x: _Operand, /) -> Array:
    """The singular values of each matrix, in descending order."""

def tensordot(x1: _Operand, x2: _Operand, /, *, axes: tuple[_Ints, _Ints] | int = 2) -> Array:
    """Sums products over so many last axes of x1 and first ones of x2, or over two lists of axes."""

def trace(x: _Operand, /, *, offset: int = 0, dtype: _DType | None = None) -> Array:
    """The sum of a diagonal of each matrix."""

def vecdot(x1: _Operand, x2: _Operand, /, *, axis: int = -1) -> Array:
    """The dot product along an axis, with x1 conjugated."""

def vector_norm(
    x: _Operand, /, *, axis: _Ints | None = None, keepdims: bool = False, ord: float = 2
) -> Array:
    """The norm of order ord over some axes, by default all."""
