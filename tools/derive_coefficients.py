"""Derive the polynomials and tables of the real kernels.

Run `python tools/derive_coefficients.py` (needs mpmath and rustfmt). It rewrites
src/math/real/coefficients.rs and prints the error of each polynomial in units of 2**-precision.
"""

import struct
import subprocess
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

from mpmath import mp

Number = Any  # mpmath's numbers carry no annotations
Function = Callable[[Number], Number]

OUTPUT = Path(__file__).resolve().parent.parent / "src/math/real/coefficients.rs"
ENTRIES = 16  # a table fills one or two AVX-512 registers
mp.prec = 320


def to_multiple(x: Number, step: Number) -> Number:
    return mp.nint(x / step) * step


def to_bits(x: Number, bits: int) -> Number:
    return to_multiple(x, mp.ldexp(1, mp.frexp(x)[1] - bits))


def minimax(
    target: Function, weight: Function, low: Number, high: Number, terms: int
) -> tuple[list[Number], Number]:
    """Remez's exchange on a grid: coefficients from the constant up, and the weighted error."""
    size = 600
    grid = [low + (high - low) * mp.sin(mp.pi / 2 * (i + 0.37) / size) ** 2 for i in range(size)]
    values = [target(x) for x in grid]
    weights = [abs(weight(x)) for x in grid]
    nodes = [int((i + 0.3) * size / (terms + 1)) for i in range(terms + 1)]
    for _ in range(30):
        rows = [
            [grid[i] ** k for k in range(terms)] + [(-1) ** n / weights[i]]
            for n, i in enumerate(nodes)
        ]
        fit = list(mp.lu_solve(rows, [values[i] for i in nodes]))[:terms]
        errors = [(mp.polyval(fit[::-1], x) - y) * w for x, y, w in zip(grid, values, weights)]
        peaks = [0]
        for i, error in enumerate(errors):
            if error * errors[peaks[-1]] < 0:
                peaks.append(i)
            elif abs(error) > abs(errors[peaks[-1]]):
                peaks[-1] = i
        while len(peaks) > terms + 1:
            peaks.pop(0 if abs(errors[peaks[0]]) < abs(errors[peaks[-1]]) else -1)
        if peaks == nodes:
            return fit, max(map(abs, errors))
        nodes = peaks
    raise ArithmeticError("the exchange did not converge")


def odd_tail(function: Function) -> Function:
    return lambda s: (function(mp.sqrt(s)) / mp.sqrt(s) - 1) / s


def even_tail(function: Function) -> Function:
    return lambda s: (function(mp.sqrt(s)) - 1) / s


@dataclass
class Format:
    """A floating-point type, and the fields of its `Constants` as Rust source."""

    name: str
    bits: int
    fields: dict[str, str]

    def pick(self, single: int, double: int) -> int:
        return single if self.name == "f32" else double

    def round(self, x: Number) -> Number:
        return to_bits(x, self.bits)

    def literal(self, x: Number) -> str:
        """The shortest decimal that reads back as `x` rounded to this type."""
        if x == mp.inf:
            return f"{self.name}::INFINITY"
        value = float(self.round(x))
        if self.name == "f64":
            return repr(value)
        decimals = (float(f"{value:.{digits}g}") for digits in range(1, 10))
        return repr(next(d for d in decimals if struct.pack("f", d) == struct.pack("f", value)))

    def array(self, values: Sequence[Number]) -> str:
        return "[" + ", ".join(map(self.literal, values)) + "]"

    def parts(self, name: str, x: Number, *widths: int) -> None:
        """`x` as a sum of numbers with these many bits each."""
        parts: list[Number] = []
        for width in widths:
            parts.append(to_bits(x - sum(parts), width))
        self.fields[name] = self.array(parts)

    def expand(self, x: Number, count: int) -> list[Number]:
        """`x` as a sum of `count` numbers of this type."""
        parts: list[Number] = []
        for _ in range(count):
            parts.append(self.round(x - sum(parts)))
        return parts

    def rows(self, rows: Iterable[Sequence[Number]]) -> str:
        return "[" + ", ".join(map(self.array, rows)) + "]"

    def split_table(self, name: str, values: Sequence[Number], leading: Function) -> None:
        rests = [x - leading(x) for x in values]
        self.fields[name] = f"[{self.array([leading(x) for x in values])}, {self.array(rests)}]"

    def polynomial(
        self, name: str, target: Function, weight: Function, span: Sequence[Number], terms: int
    ) -> None:
        fit, error = minimax(target, weight, span[0], span[1], terms)
        print(f"{self.name} {name}: {terms} terms, error {float(mp.ldexp(error, self.bits)):.4f}")
        self.fields[name] = "&" + self.array(fit)


def exponential(f: Format) -> None:
    f.parts("exp_step", mp.ln2, f.pick(12, 38), f.bits)
    powers = [mp.mpf(2) ** (mp.mpf(j) / ENTRIES) for j in range(ENTRIES)]
    f.fields["exp_table"] = f"[{f.array(powers)}, {f.array([p / f.round(p) - 1 for p in powers])}]"
    reach = mp.ln2 / ENTRIES / 2 * 1.001

    def target(r: Number) -> Number:
        return (mp.expm1(r) - r) / r**2

    f.polynomial("exp", target, lambda r: r * r, (-reach, reach), f.pick(2, 5))
    f.polynomial("expm1", target, lambda r: r, (-reach, reach), f.pick(3, 6))
    f.parts("triple_exp_step", mp.ln2 / ENTRIES, f.bits, f.bits, f.bits)
    f.fields["triple_exp_table"] = f.rows(zip(*(f.expand(p, 3) for p in powers)))
    series = (f.expand(1 / mp.factorial(n + 1), 3) for n in range(f.pick(9, 17)))
    f.fields["triple_expm1"] = "&" + f.rows(series)
    f.polynomial("sinh", odd_tail(mp.sinh), lambda s: s, (0, reach**2), f.pick(1, 3))
    f.polynomial("cosh", even_tail(mp.cosh), lambda s: s, (0, reach**2), f.pick(1, 3))


def short_reciprocal(low: Number, high: Number) -> Number:
    """The `c` that brings `m c - 1` nearest to 0 on [low, high] while keeping it exact."""
    if low < 1 < high:
        return mp.mpf(1)
    spacing = 1 if high <= 1 else 2  # of m, in units of 2**-precision

    def reach(c: Number) -> Number:
        return max(abs(low * c - 1), abs(high * c - 1))

    candidates = [(to_multiple(2 / (low + high), 2.0**-n), 2.0**-n) for n in range(3, 9)]
    return min((c for c, step in candidates if reach(c) <= step * spacing), key=reach)


def logarithm(f: Format) -> None:
    # Intervals are equally wide in bit patterns, and the ninth is centred on 1.
    offsets = [mp.mpf(j - 8.5) / ENTRIES for j in range(ENTRIES + 1)]
    edges = [1 + (t if t > 0 else t / 2) for t in offsets]
    reciprocals = [short_reciprocal(low, high) for low, high in pairwise(edges)]
    f.fields["log_reciprocals"] = f.array(reciprocals)
    # Leading parts share a grid on which `exponent * ln 2 + entry` is exact.
    grid_bits = f.pick(16, 42)
    f.parts("ln_2", mp.ln2, grid_bits, f.bits)
    logs = [-mp.log(c) for c in reciprocals]
    f.split_table("log_table", logs, lambda x: to_multiple(x, 2.0**-grid_bits))
    low = min(m * c - 1 for m, c in zip(edges, reciprocals))
    high = max(m * c - 1 for m, c in zip(edges[1:], reciprocals))

    def target(r: Number) -> Number:
        return (mp.log1p(r) - r) / r**2

    f.polynomial("log", target, lambda r: 1, (low, high), f.pick(4, 9))

    def tail(r: Number) -> Number:
        return (target(r) + 0.5 - r / 3) / r**2

    f.polynomial("log_tail", tail, lambda r: r, (low, high), f.pick(4, 9))
    f.parts("third", mp.mpf(1) / 3, f.bits, f.bits)
    f.fields["wide_log"] = "&[]"
    if f.name == "f32":
        f.polynomial("wide_log", target, lambda r: r, (mp.mpf(-1) / 3, mp.mpf(1) / 3), 9)
    f.parts("log2_e", 1 / mp.ln2, f.bits, f.bits)
    f.parts("log10_e", 1 / mp.ln10, f.bits, f.bits)


def circular(f: Format) -> None:
    f.parts("sin_step", mp.pi / ENTRIES, f.bits, f.bits, f.bits)
    # A band is named by the top bits of the exponent field, without the highest.
    width, bias = f.pick(8, 64), f.pick(127, 1023)
    with mp.workprec(1500):
        least = [mp.ldexp(1, (ENTRIES + j) * width - bias - f.bits + 1) for j in range(ENTRIES)]
        fractions = [x - mp.nint(x) for x in (ulp / (2 * mp.pi) for ulp in least)]
    f.fields["turn_tables"] = "&" + f.rows(zip(*(f.expand(x, f.pick(4, 5)) for x in fractions)))
    turns = [mp.mpf(j) / ENTRIES for j in range(ENTRIES)]
    f.split_table("sin_table", [mp.sinpi(t) for t in turns], f.round)
    f.split_table("cos_table", [mp.cospi(t) for t in turns], f.round)
    span = (0, (mp.pi / ENTRIES / 2 * 1.04) ** 2)
    terms = f.pick(2, 4)
    f.polynomial("sin", odd_tail(mp.sin), lambda s: s, span, terms)
    f.polynomial("cos", even_tail(mp.cos), lambda s: s, span, terms)
    f.polynomial("tan", odd_tail(mp.tan), lambda s: s, span, f.pick(2, 5))


def inverse_circular(f: Format) -> None:
    # Leading parts share a grid on which multiples of a right angle add to entries exactly.
    f.parts("right_angle", mp.pi / 2, f.bits - 2, f.bits)
    angles = [mp.atan(mp.mpf(j) / ENTRIES) for j in range(ENTRIES)]
    f.split_table("atan_table", angles, lambda x: to_multiple(x, 2.0 ** (3 - f.bits)))
    f.polynomial("atan", odd_tail(mp.atan), lambda s: s, (0, mp.mpf(31) ** -2), f.pick(2, 4))
    f.polynomial("asin", odd_tail(mp.asin), lambda s: s, (0, mp.mpf(0.25)), f.pick(6, 13))


def tanh_piece(f: Format, low: Number, high: Number, terms: int) -> list[Number]:
    """A centre, and the coefficients about it."""
    if low == 0:
        fit, error = minimax(lambda x: (mp.tanh(x) - x) / x**2, lambda x: x, low, high, terms - 2)
        piece = [0, mp.inf, 0, *fit]
    else:
        fit, error = minimax(mp.tanh, mp.coth, low, high, terms)

        def polynomial(x: Number) -> Number:
            return mp.polyval(fit[::-1], x)

        def rounding(centre: Number) -> Number:
            value, slope = mp.polyval(fit[::-1], centre, derivative=True)
            return abs(value - f.round(value)) + abs(slope - f.round(slope)) * (high - low)

        # The constant must not exceed any argument. Its rounding error is chosen to vanish.
        last = min((low + high) / 2, mp.atanh(low) if low < 1 else high)
        centre = min(
            (f.round(last - (last - low) * i / 4000) for i in range(1, 2000)), key=rounding
        )
        piece = [centre, *mp.taylor(polynomial, centre, terms - 1)]
    print(f"{f.name} tanh from {float(low):.2f}: error {float(mp.ldexp(error, f.bits)):.4f}")
    return piece


def hyperbolic(f: Format) -> None:
    f.fields["tanh_pieces"] = "&[]"
    if f.name == "f32":
        # The kernel rounds `a (3.3 - 0.177 a)` to choose a piece, and clamps `a` to 9.1.
        inner = [(3.3 - mp.sqrt(3.3**2 - 4 * 0.177 * (j - 0.5))) / 0.354 for j in range(1, ENTRIES)]
        edges = [mp.mpf(0), *inner, mp.mpf(9.1)]
        pieces = [tanh_piece(f, low, high, 7) for low, high in pairwise(edges)]
        f.fields["tanh_pieces"] = "&" + f.rows(zip(*pieces))


def erf_piece(f: Format, centre: Number, low: Number, high: Number) -> list[Number]:
    """The centre, a base, and the coefficients about the centre of what `erf` adds to the base."""
    terms, level = f.pick(7, 14), f.round(mp.erf(centre))
    # The kernel takes the lesser of the base and the argument, so infinity means the argument.
    base = level if 0 < level <= low else mp.inf

    def rest(t: Number) -> Number:
        return mp.erf(centre + t) - min(base, centre + t)

    if centre == 0:
        fit, error = minimax(lambda t: rest(t) / t, lambda t: 1, low, high, terms - 1)
        fit = [0, *fit]
    else:
        span = low - centre, high - centre
        fit, error = minimax(rest, lambda t: 1 / mp.erf(centre + t), *span, terms)
    print(f"{f.name} erf from {float(low):.2f}: error {float(mp.ldexp(error, f.bits)):.4f}")
    return [centre, base, *fit]


def error_function(f: Format) -> None:
    # The kernel rounds `a` over this width to choose a piece.
    width = 1 / mp.mpf(3.85 if f.name == "f32" else 2.56)
    centres = [f.round(j * width) for j in range(ENTRIES)]
    pieces = [erf_piece(f, c, max(c - width / 2, 0), c + width / 2) for c in centres]
    f.fields["erf_pieces"] = "&" + f.rows(zip(*pieces))


def main() -> None:
    lines = [
        "//! Written by `tools/derive_coefficients.py`. Change that script, not this file.",
        "#![allow(clippy::approx_constant)]",
        "",
        "use super::constants::Constants;",
    ]
    families = exponential, logarithm, circular, inverse_circular, hyperbolic, error_function
    for f in Format("f32", 24, {}), Format("f64", 53, {}):
        for derive in families:
            derive(f)
        body = "".join(f"{name}: {value},\n" for name, value in f.fields.items())
        name = f.name.upper()
        lines.append(f"\npub(super) const {name}: Constants<{f.name}> = Constants {{\n{body}}};")
    limbs = [hex(int(mp.ldexp(mp.ln2, 190)) >> 64 * i & 2**64 - 1) for i in range(3)]
    lines.append("\n/// `ln 2` with 190 bits after the point, least significant word first.")
    lines.append(f"pub(super) const LN_2_WORDS: [u64; 3] = [{', '.join(limbs)}];")
    OUTPUT.write_text("\n".join(lines) + "\n")
    subprocess.run(["rustfmt", "--edition", "2024", OUTPUT], check=True)


if __name__ == "__main__":
    main()
