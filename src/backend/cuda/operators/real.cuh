// What tracing `math/real` does not reach: the choice of a form for `pow`, and the scalar tiers.

template <class T> __device__ __noinline__ T any_power(T x, T y) {
  if (y == 3) return real_cube(x);
  return fabs(y) <= 4 && rint(y + y) == y + y ? real_short_pow(x, y) : real_pow(x, y);
}

template <class T> DEVICE T real_power(T x, T y) {
  if (y == 2) return x * x;
  if (y == T(0.5)) return x == -infinity<T>() ? -x : fabs(sqrt(x));
  return y == -1 ? 1 / x : any_power(x, y);
}

// Whether truncating division, which left `rest`, rounded up.
DEVICE bool overshoots(f64 rest, f64 divisor) { return rest != 0 && (rest < 0) != (divisor < 0); }

__device__ __noinline__ f64 scalar_floor_divide(f64 a, f64 b) {
  f64 rest = fmod(a, b), near = (a - rest) / b - f64(overshoots(rest, b));
  return copysign(floor(near) + f64(near - floor(near) > 0.5), a / b);
}

__device__ __noinline__ f64 scalar_remainder(f64 a, f64 b) {
  f64 rest = fmod(a, b);
  return overshoots(rest, b) ? rest + b : copysign(rest, b);
}

// The `n` for which `|x| / 2^n` is from 1/2 to 1, or 0 for zero. `x` is finite.
DEVICE int binary_exponent(f64 x) {
  int lift = fabs(x) < 1 ? 64 : 0;
  return x == 0 ? 0 : int(bits(x * power_of_two(lift)) >> 52 & 0x7ff) - 1022 - lift;
}

// `x 2^n`, rounded once, for a finite `x`.
__device__ __noinline__ f64 times_power_of_two(f64 x, int n) {
  int from = binary_exponent(x), to = from + n;
  f64 fraction = x * power_of_two(-from / 2) * power_of_two(-from - -from / 2);
  to = to < -1100 ? -1100 : to > 1100 ? 1100 : to;
  return fraction * power_of_two(to / 2) * power_of_two(to - to / 2);
}
