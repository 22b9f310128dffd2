//! What differs between the `f32` and the `f64` form of each algorithm.

/// Sixteen entries, which one instruction can look up in registers.
pub(crate) type Table<T> = [T; 16];

/// Polynomials run from the constant term up. Short arrays hold one number as a sum of parts,
/// and two tables hold the leading parts of the entries and what those leave out.
pub(crate) struct Constants<T: 'static> {
    /// `ln 2`. Products of sixteenths with the first part are exact.
    pub exp_step: [T; 2],
    /// `2^(j/16)`, and the relative errors of those entries.
    pub exp_table: [Table<T>; 2],
    /// `(eʳ - 1 - r) / r²`, good enough for `eʳ`.
    pub exp: &'static [T],
    /// The same, good enough for `eʳ - 1`.
    pub expm1: &'static [T],
    /// `ln 2 / 16`, in three times the precision.
    pub triple_exp_step: [T; 3],
    /// `2^(j/16)`, likewise.
    pub triple_exp_table: [Table<T>; 3],
    /// `(eʳ - 1) / r`, likewise.
    pub triple_expm1: &'static [[T; 3]],
    /// `(sinh r - r) / r³`, in powers of `r²`.
    pub sinh: &'static [T],
    /// `(cosh r - 1) / r²`, in powers of `r²`.
    pub cosh: &'static [T],
    /// For each interval of `m`, a `c` so short that `m c - 1` is exact.
    pub log_reciprocals: Table<T>,
    /// The first part's products with exponents, plus an entry of `log_table`, are exact.
    pub ln_2: [T; 2],
    /// `-ln c`.
    pub log_table: [Table<T>; 2],
    /// `(ln(1 + r) - r) / r²`.
    pub log: &'static [T],
    /// What is left of `ln(1 + r)` after its cubic term, over `r⁴`.
    pub log_tail: &'static [T],
    pub third: [T; 2],
    pub log2_e: [T; 2],
    pub log10_e: [T; 2],
    /// `π / 16`.
    pub sin_step: [T; 3],
    /// The parts of the fraction of `2ᵉ / 2π`, for the least ULP `2ᵉ` of each band of exponents.
    pub turn_tables: &'static [Table<T>],
    /// `sin(j π / 16)`.
    pub sin_table: [Table<T>; 2],
    /// `cos(j π / 16)`.
    pub cos_table: [Table<T>; 2],
    /// `(sin r - r) / r³`, in powers of `r²`.
    pub sin: &'static [T],
    /// `(cos r - 1) / r²`, in powers of `r²`.
    pub cos: &'static [T],
    /// `(tan r - r) / r³`, in powers of `r²`.
    pub tan: &'static [T],
    /// `π / 2`. The first part, or twice it, plus an entry of `atan_table` is exact.
    pub right_angle: [T; 2],
    /// `atan(j / 16)`.
    pub atan_table: [Table<T>; 2],
    /// `(atan r - r) / r³`, in powers of `r²`.
    pub atan: &'static [T],
    /// `(asin r - r) / r³`, in powers of `r²`.
    pub asin: &'static [T],
    /// `(ln(1 + r) - r) / r²` for `|r| ≤ 1/3`. Empty for `f64`, where it would be too long.
    pub wide_log: &'static [T],
    /// For each piece of `tanh`, a centre and then the coefficients about it. Empty for `f64`.
    pub tanh_pieces: &'static [Table<T>],
    /// For each piece of `erf`, a centre, a base, and the coefficients of the rest about the centre.
    pub erf_pieces: &'static [Table<T>],
}
