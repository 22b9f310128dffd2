// Complex arithmetic, step for step as in `math/complex`. All but products of `c64` is done in `c128`.

// `a b + c d`, with the rounding errors of all three operations added back.
DEVICE f32 sum_of_products(f32 a, f32 b, f32 c, f32 d) {
  f32 p = a * b, q = c * d, sum = p + q, taken = sum - p;
  f32 part = sum - ((fma(-a, b, p) + fma(-c, d, q)) + (((sum - taken) - p) + (taken - q)));
  return is_finite(part) ? part : f32(f64(a) * f64(b) + f64(c) * f64(d));
}

DEVICE c64 complex_product(c64 z, c64 w) {
  return {sum_of_products(z.re, w.re, z.im, -w.im), sum_of_products(z.re, w.im, z.im, w.re)};
}

template <class To, class From> DEVICE Complex<To> with_parts(Complex<From> z) { return {To(z.re), To(z.im)}; }

DEVICE c128 complex_nan() { return {from_bits(0x7ff8000000000000ull), from_bits(0x7ff8000000000000ull)}; }

DEVICE bool has_nan(c128 z) { return z.re != z.re || z.im != z.im; }

DEVICE bool has_finite_parts(c128 z) { return is_finite(z.re) && is_finite(z.im); }

DEVICE bool has_zero_parts(c128 z) { return z.re == 0 && z.im == 0; }

DEVICE f64 squares_of(c128 z) { return z.re * z.re + z.im * z.im; }

// Whether the sum of squares is so far from both ends of the range that nothing was lost in it.
DEVICE bool is_ordinary(c128 z) { return squares_of(z) >= 1e-280 && squares_of(z) < 1e280; }

DEVICE c128 times_conjugate(c128 z, c128 w) { return z * c128{w.re, -w.im}; }

DEVICE c128 times_real(c128 z, f64 x) { return {z.re * x, z.im * x}; }

DEVICE c128 over_real(c128 z, f64 x) { return {z.re / x, z.im / x}; }

DEVICE c128 shifted_by(c128 z, int n) { return {times_power_of_two(z.re, n), times_power_of_two(z.im, n)}; }

// An even `n` for which the larger part of a finite `z / 2^n` is near 1.
DEVICE int even_exponent(c128 z) { return binary_exponent(fabs(z.re) > fabs(z.im) ? z.re : z.im) & ~1; }

DEVICE c128 normalized(c128 z) { return shifted_by(z, -even_exponent(z)); }

// The direction of an infinite value, with parts of magnitude 0 or 1.
DEVICE c128 direction_of(c128 z) {
  return {copysign(f64(is_infinite(z.re)), z.re), copysign(f64(is_infinite(z.im)), z.im)};
}

template <class T> DEVICE T complex_abs(Complex<T> z) {
  f64 size = sizeof(T) == 4 ? 1 : fabs(z.re) + fabs(z.im);
  int n = size < 1e-140 ? 600 : size > 1e140 ? -600 : 0;
  f64 modulus = sqrt(squares_of(times_real(with_parts<f64>(z), power_of_two(n)))) * power_of_two(-n);
  return is_infinite(z.re) || is_infinite(z.im) ? infinity<T>() : T(modulus);
}

__device__ __noinline__ c128 divide_with_care(c128 z, c128 w) {
  if (has_nan(z) || has_nan(w)) return complex_nan();
  if (!has_finite_parts(w))
    return has_finite_parts(z) ? times_real(times_conjugate(normalized(z), direction_of(w)), 0) : complex_nan();
  if (!has_finite_parts(z)) return times_real(times_conjugate(direction_of(z), w), infinity<f64>());
  c128 quotient = over_real(times_conjugate(normalized(z), normalized(w)), squares_of(normalized(w)));
  return shifted_by(quotient, even_exponent(z) - even_exponent(w));
}

template <class T> DEVICE Complex<T> complex_divide(Complex<T> dividend, Complex<T> divisor) {
  c128 z = with_parts<f64>(dividend), w = with_parts<f64>(divisor);
  bool is_safe = (is_ordinary(z) || has_zero_parts(z)) && is_ordinary(w);
  if (w.im != 0 && w.re != 0 && !is_safe) return with_parts<T>(divide_with_care(z, w));
  c128 scaled = w.im == 0 ? z : w.re == 0 ? c128{z.im, -z.re} : times_conjugate(z, w);
  return with_parts<T>(over_real(scaled, w.im == 0 ? w.re : w.re == 0 ? w.im : squares_of(w)));
}

__device__ __noinline__ c128 sign_with_care(c128 z) {
  if (has_zero_parts(z)) return {0, 0};
  if (has_nan(z)) return complex_nan();
  if (has_finite_parts(z)) z = normalized(z);
  return over_real(z, complex_abs(z));
}

template <class T> DEVICE Complex<T> complex_sign(Complex<T> operand) {
  c128 z = with_parts<f64>(operand);
  return with_parts<T>(is_ordinary(z) ? over_real(z, sqrt(squares_of(z))) : sign_with_care(z));
}

// The root of `z`, from the magnitudes of its larger and its smaller part.
DEVICE c128 root_from(c128 z, f64 large, f64 small) {
  return {z.re < 0 ? small : large, copysign(z.re < 0 ? large : small, z.im)};
}

__device__ __noinline__ c128 root_with_care(c128 z) {
  if (has_zero_parts(z)) return {0, z.im};
  if (is_infinite(z.im)) return {infinity<f64>(), z.im};
  if (is_infinite(z.re)) return root_from(z, infinity<f64>(), fabs(z.im) * 0);
  if (has_nan(z)) return complex_nan();
  c128 w = normalized(z);
  f64 large = times_power_of_two(sqrt(0.5 * (complex_abs(w) + fabs(w.re))), even_exponent(z) / 2);
  return root_from(z, large, fabs(z.im) / (2 * large));
}

template <class T> DEVICE Complex<T> complex_sqrt(Complex<T> operand) {
  c128 z = with_parts<f64>(operand);
  if (!is_ordinary(z)) return with_parts<T>(root_with_care(z));
  f64 large = sqrt(0.5 * (sqrt(squares_of(z)) + fabs(z.re)));
  return with_parts<T>(root_from(z, large, fabs(z.im) / (2 * large)));
}

// All powers but squares.
__device__ __noinline__ c128 any_complex_power(c128 z, c128 w) {
  bool is_real = w.im == 0, is_whole = is_real && fabs(w.re) <= 128 && rint(w.re) == w.re;
  if (!is_real || (w.re != 3 && w.re != -1 && w.re != 0.5)) {
    c128 power = is_whole ? complex_pow_by_multiplication(z, w) : complex_pow_by_logarithm(z, w);
    if (power.re == power.re) return power;
  }
  if (is_real) {
    f64 size = fabs(z.re) + fabs(z.im);
    if (w.re == 0) return {1, 0};
    if (w.re == 1 && has_finite_parts(z)) return z;
    if (w.re == 3 && ((size > 1e-95 && size < 1e100) || size == 0)) return z * (z * z);
    if (w.re == -1 && has_finite_parts(z) && size != 0) return complex_divide(c128{1, 0}, z);
    if (w.re == 0.5 && (is_ordinary(z) || size == 0)) return complex_sqrt(z);
  }
  if (has_nan(z)) return complex_nan();
  if (has_zero_parts(z) && w.re > 0 && has_finite_parts(w)) return {0, 0};
  return complex_pow_of_extremes(z, w);
}

template <class T> DEVICE Complex<T> complex_power(Complex<T> z, Complex<T> w) {
  if (w.re != 2 || w.im != 0) return with_parts<T>(any_complex_power(with_parts<f64>(z), with_parts<f64>(w)));
  if constexpr (sizeof(T) == 4) return complex_product(z, z);
  else return z * z;
}
