# From here on, tools/write_stubs.py writes this file from the table of functions.

from collections.abc import Sequence
from typing import Any, Literal

from . import (
    Array,
    HistogramResult,
    TopKResult,
    _DType,
    _Ints,
    _Operand,
)

def allclose(
    a: _Operand, b: _Operand, rtol: float = 1e-05, atol: float = 1e-08, equal_nan: bool = False
) -> bool:
    """Whether abs(a - b) <= atol + rtol * abs(b) for all the elements, as in isclose."""

def argpartition(a: _Operand, kth: _Ints, axis: int | None = -1) -> Array:
    """The indices that partition a, with the same arguments."""

def array_equal(a1: _Operand, a2: _Operand, equal_nan: bool = False) -> bool:
    """Whether two arrays have one shape and equal elements, whatever their dtypes.
    With equal_nan, NaN equals NaN.
    """

def array_split(
    ary: _Operand, indices_or_sections: int | Sequence[int], axis: int = 0
) -> tuple[Array, ...]:
    """As split, but where the parts cannot be equal the first ones are longer by one."""

def average(
    a: _Operand,
    axis: _Ints | None = None,
    weights: _Operand | None = None,
    returned: bool = False,
    *,
    keepdims: bool = False,
) -> Any:
    """sum(a * weights) / sum(weights) along some axes, by default all; with no weights, the mean.

    weights has the shape of a, or the lengths of the axes in the order named. If returned is
    true, the result is a pair: the average, and the sum of the weights.
    """

def bincount(x: _Operand, /, weights: _Operand | None = None, minlength: int = 0) -> Array:
    """How often each of 0, 1, 2 and so on occurs in a vector of integers, up to its greatest.

    With weights, each count is instead the sum of that label's weights, in float64. The result
    has at least minlength elements.
    """

def bitwise_count(x: _Operand, /, *, out: Array | None = None) -> Array:
    """The number of 1 bits in the absolute value of each element, in the dtype of x."""

def convolve(a: _Operand, v: _Operand, mode: Literal["full", "same", "valid"] = "full") -> Array:
    """The convolution of two vectors: element i of the whole is the sum of a[i - k] * v[k].

    mode is "full" for the whole, "same" for as much of its middle as the longer vector has
    elements, or "valid" for the part where the vectors overlap completely.
    """

def corrcoef(
    x: _Operand, y: _Operand | None = None, rowvar: bool = True, *, dtype: _DType | None = None
) -> Array:
    """Pearson's correlation of each pair of variables: the rows of x, or if rowvar is false its columns.

    y holds more variables. The result is computed in double precision, and rounded to dtype if
    that is given.
    """

def cov(
    m: _Operand,
    y: _Operand | None = None,
    rowvar: bool = True,
    bias: bool = False,
    ddof: int | None = None,
    fweights: _Operand | None = None,
    aweights: _Operand | None = None,
    *,
    dtype: _DType | None = None,
) -> Array:
    """The covariance of each pair of variables: the rows of m, or if rowvar is false its columns.

    y holds more variables. The divisor is the number of observations less ddof, which by
    default is 1, or 0 if bias is true. fweights says how many times each observation was made,
    and aweights how much it matters. The result is computed in double precision, and rounded
    to dtype if that is given.
    """

def diag(v: _Operand, k: int = 0) -> Array:
    """A square matrix with the vector v on its diagonal k, or a copy of diagonal k of the matrix v.

    Positive diagonals lie above the main one.
    """

def einsum(subscripts: str, /, *operands: _Operand, optimize: str | bool = False) -> Array:
    """Sums of products in Einstein's notation, as in einsum("ij,jk->ik", a, b).

    subscripts has a letter for each axis of each operand, or ... for any number of axes.
    Letters that do not follow -> are summed over; without ->, those that repeat are.
    A good order of contraction is always chosen, so optimize has no effect.
    """

def erf(x: _Operand, /, *, out: Array | None = None) -> Array:
    """The error function of each element, within 1 ULP."""

def gradient(
    f: _Operand, *varargs: complex | _Operand, axis: _Ints | None = None, edge_order: int = 1
) -> Any:
    """The derivative along some axes, by default all: an array for one axis, and else a tuple.

    varargs is one distance between samples for every axis, by default 1, or for each axis a
    distance or a vector of coordinates. edge_order is 1 for the slope of a line at each end,
    and 2 for that of a parabola.
    """

def histogram(
    a: _Operand,
    bins: Literal["auto", "fd", "doane", "scott", "stone", "rice", "sturges", "sqrt"]
    | int
    | _Operand = 10,
    range: tuple[float, float] | None = None,
    density: bool | None = None,
    weights: _Operand | None = None,
) -> HistogramResult:
    """How many elements lie in each bin, and the bins' edges.

    bins is a number of equal bins, the name of a rule that chooses that number, or the edges.
    Equal bins span range, by default from the least element to the greatest. A bin has its
    lower edge, and the last has its upper edge too. With weights, one for each element, a count
    is their sum. With density, the counts are scaled so that the area is 1.
    """

def interp(
    x: _Operand,
    xp: _Operand,
    fp: _Operand,
    left: complex | None = None,
    right: complex | None = None,
    period: float | None = None,
) -> Array:
    """The value at x of the straight lines that join the values fp at the ascending places xp.

    left and right are the results beyond the ends, by default the first and last of fp. With a
    period the function repeats, as angles do, and xp may be in any order.
    """

def isclose(
    a: _Operand, b: _Operand, rtol: float = 1e-05, atol: float = 1e-08, equal_nan: bool = False
) -> Array:
    """Whether abs(a - b) <= atol + rtol * abs(b), for each element. An infinity is close only to
    itself, and NaN to NaN only with equal_nan.
    """

def kron(a: _Operand, b: _Operand) -> Array:
    """The Kronecker product: a block for each element of a, which is that element times b."""

def lexsort(keys: Sequence[_Operand] | _Operand, axis: int = -1) -> Array:
    """The indices that sort along an axis by the last of the keys, then among its ties by the one
    before, and so on. keys is a sequence of arrays of one shape and any real dtypes, or an array
    with a key in each row.
    """

def logsumexp(x: _Operand, /, *, axis: _Ints | None = None, keepdims: bool = False) -> Array:
    """The logarithm of the sum of the exponentials, without overflow."""

def median(a: _Operand, axis: _Ints | None = None, *, keepdims: bool = False) -> Array:
    """The middle element along some axes or all, or the mean of the middle two. It is NaN
    if any element is. keepdims leaves the axes with length 1.
    """

def nan_to_num(
    x: _Operand, *, nan: float = 0.0, posinf: float | None = None, neginf: float | None = None
) -> Array:
    """A copy of x with nan in place of NaN, and posinf and neginf in place of the infinities: by
    default the greatest and least finite numbers. Each part of a complex number is replaced by
    itself.
    """

def nanargmax(a: _Operand, axis: int | None = None, *, keepdims: bool = False) -> Array:
    """The index of the first greatest element that is not NaN, along an axis or in the flattened
    array. keepdims leaves the axis with length 1. A slice that is all NaN is an error.
    """

def nanargmin(a: _Operand, axis: int | None = None, *, keepdims: bool = False) -> Array:
    """The index of the first least element that is not NaN, along an axis or in the flattened
    array. keepdims leaves the axis with length 1. A slice that is all NaN is an error.
    """

def nanmax(a: _Operand, axis: _Ints | None = None, *, keepdims: bool = False) -> Array:
    """The greatest element that is not NaN, or NaN if there is none, along some axes or all.
    keepdims leaves them with length 1.
    """

def nanmean(
    a: _Operand, axis: _Ints | None = None, dtype: _DType | None = None, *, keepdims: bool = False
) -> Array:
    """The mean of the elements that are not NaN, or NaN if there is none, along some axes or all.
    They are first cast to dtype, if it is given. keepdims leaves the axes with length 1.
    """

def nanmedian(a: _Operand, axis: _Ints | None = None, *, keepdims: bool = False) -> Array:
    """The median of the elements that are not NaN, or NaN if there is none, along some
    axes or all. keepdims leaves them with length 1.
    """

def nanmin(a: _Operand, axis: _Ints | None = None, *, keepdims: bool = False) -> Array:
    """The least element that is not NaN, or NaN if there is none, along some axes or all.
    keepdims leaves them with length 1.
    """

def nanpercentile(
    a: _Operand,
    q: _Operand,
    axis: _Ints | None = None,
    *,
    method: Literal[
        "inverted_cdf",
        "averaged_inverted_cdf",
        "closest_observation",
        "interpolated_inverted_cdf",
        "hazen",
        "weibull",
        "linear",
        "median_unbiased",
        "normal_unbiased",
        "lower",
        "higher",
        "midpoint",
        "nearest",
    ] = "linear",
    keepdims: bool = False,
) -> Array:
    """The value below which q percent of the elements that are not NaN lie, along some axes or all.
    q is a number, a list or an array, whose axes come first in the result. method
    says how to pick or interpolate between elements. keepdims leaves the reduced
    axes with length 1.
    """

def nanquantile(
    a: _Operand,
    q: _Operand,
    axis: _Ints | None = None,
    *,
    method: Literal[
        "inverted_cdf",
        "averaged_inverted_cdf",
        "closest_observation",
        "interpolated_inverted_cdf",
        "hazen",
        "weibull",
        "linear",
        "median_unbiased",
        "normal_unbiased",
        "lower",
        "higher",
        "midpoint",
        "nearest",
    ] = "linear",
    keepdims: bool = False,
) -> Array:
    """The value below which a share q of the elements that are not NaN lies, along some axes or all.
    q is a number, a list or an array, whose axes come first in the result. method
    says how to pick or interpolate between elements. keepdims leaves the reduced
    axes with length 1.
    """

def nanstd(
    a: _Operand,
    axis: _Ints | None = None,
    dtype: _DType | None = None,
    *,
    ddof: float = 0,
    keepdims: bool = False,
    correction: float | None = None,
) -> Array:
    """The square root of nanvar, which has the same arguments."""

def nansum(
    a: _Operand, axis: _Ints | None = None, dtype: _DType | None = None, *, keepdims: bool = False
) -> Array:
    """The sum of the elements that are not NaN, along some axes or all. They are first cast to
    dtype, if it is given. keepdims leaves the axes with length 1.
    """

def nanvar(
    a: _Operand,
    axis: _Ints | None = None,
    dtype: _DType | None = None,
    *,
    ddof: float = 0,
    keepdims: bool = False,
    correction: float | None = None,
) -> Array:
    """The variance of the elements that are not NaN, along some axes or all. It divides by their
    count less ddof, or less correction, and is NaN unless that is positive. The elements are
    first cast to dtype, if it is given. keepdims leaves the axes with length 1.
    """

def packbits(
    a: _Operand, /, axis: int | None = None, bitorder: Literal["big", "little"] = "big"
) -> Array:
    """Packs each eight integers or bools along an axis into a uint8, with a 1 for each nonzero.

    With no axis, a is flattened. bitorder says which end of a byte the first element goes to.
    """

def pad(
    array: _Operand,
    pad_width: _Operand | dict[int, int | tuple[int, int]],
    mode: Literal[
        "constant",
        "edge",
        "reflect",
        "symmetric",
        "wrap",
        "linear_ramp",
        "maximum",
        "minimum",
        "mean",
        "median",
        "empty",
    ] = "constant",
    *,
    constant_values: _Operand | None = None,
    end_values: _Operand | None = None,
    stat_length: _Operand | None = None,
    reflect_type: Literal["even", "odd"] | None = None,
) -> Array:
    """An array with more elements before and after each axis.

    pad_width is one number, a pair (before, after), or such a pair for each axis; or a
    dict from some axes to a number or a pair. The first three forms also serve for
    constant_values, by default 0; end_values, where "linear_ramp" ends, by default 0; and
    stat_length, the number of elements at an end that "maximum", "minimum", "mean" and "median"
    look at, by default all. "edge" repeats the nearest element, "wrap" the other end, and
    "reflect" and "symmetric" a mirror image, without and with the nearest element. If
    reflect_type is "odd", that image is upside down.
    """

def partition(a: _Operand, kth: _Ints, axis: int | None = -1) -> Array:
    """A copy in which element kth along the axis is where a sort would put it, with nothing greater
    before it and nothing less after it. kth is one index or several, and may count from the end.
    With no axis, a is flattened.
    """

def percentile(
    a: _Operand,
    q: _Operand,
    axis: _Ints | None = None,
    *,
    method: Literal[
        "inverted_cdf",
        "averaged_inverted_cdf",
        "closest_observation",
        "interpolated_inverted_cdf",
        "hazen",
        "weibull",
        "linear",
        "median_unbiased",
        "normal_unbiased",
        "lower",
        "higher",
        "midpoint",
        "nearest",
    ] = "linear",
    keepdims: bool = False,
) -> Array:
    """The value below which q percent of the elements lie, along some axes or all; NaN if any is.
    q is a number, a list or an array, whose axes come first in the result. method
    says how to pick or interpolate between elements. keepdims leaves the reduced
    axes with length 1.
    """

def put(x: _Operand, indices: _Operand, values: _Operand, /, *, axis: int | None = None) -> Array:
    """A copy of x with values at the elements that take would read.

    Where an index repeats, the last value stays.
    """

def quantile(
    a: _Operand,
    q: _Operand,
    axis: _Ints | None = None,
    *,
    method: Literal[
        "inverted_cdf",
        "averaged_inverted_cdf",
        "closest_observation",
        "interpolated_inverted_cdf",
        "hazen",
        "weibull",
        "linear",
        "median_unbiased",
        "normal_unbiased",
        "lower",
        "higher",
        "midpoint",
        "nearest",
    ] = "linear",
    keepdims: bool = False,
) -> Array:
    """The value below which a share q of the elements lies, along some axes or all; NaN if any is.
    q is a number, a list or an array, whose axes come first in the result. method
    says how to pick or interpolate between elements. keepdims leaves the reduced
    axes with length 1.
    """

def scatter(
    x: _Operand,
    indices: _Operand | tuple[_Operand, ...],
    values: _Operand,
    /,
    *,
    combine: Literal[
        "add", "multiply", "minimum", "maximum", "bitwise_and", "bitwise_or", "bitwise_xor"
    ] = "add",
) -> Array:
    """A copy of x with values combined into x[indices], so that repeated indices accumulate.

    indices is an array of integers or a mask, or a tuple of them for the leading axes.
    """

def sliding_window_view(x: _Operand, window_shape: _Ints, /, *, axis: _Ints | None = None) -> Array:
    """A read-only view of every window of a shape along some axes, by default all."""

def softmax(x: _Operand, axis: _Ints | None = None) -> Array:
    """exp(x) / sum(exp(x)) along an axis or a tuple of them, by default all, without overflow.
    An element of -inf gets 0. A lane with NaN or +inf, or with only -inf, is NaN throughout.
    """

def split(
    ary: _Operand, indices_or_sections: int | Sequence[int], axis: int = 0
) -> tuple[Array, ...]:
    """Views of the parts of an array along an axis.

    indices_or_sections is a number of equal parts, or the indices at which the second and later
    parts start.
    """

def top_k(
    a: _Operand, k: int, /, *, axis: int = -1, mode: Literal["largest", "smallest"] = "largest"
) -> TopKResult:
    """The k largest or smallest elements along an axis, from the most extreme, and their indices.
    Of ties the lowest index comes first. NaN is greater than every number.
    """

def unpackbits(
    a: _Operand,
    /,
    axis: int | None = None,
    count: int | None = None,
    bitorder: Literal["big", "little"] = "big",
) -> Array:
    """The bits of each uint8 as eight elements along an axis, each 0 or 1.

    With no axis, a is flattened. count is how many bits to give, with zeros beyond the last,
    or if negative how many to drop. bitorder says which end of a byte comes first.
    """
