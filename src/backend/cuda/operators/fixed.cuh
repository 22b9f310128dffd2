// The scalar tier of `logaddexp`, step for step as in `math/real/fixed.rs`.

// A number modulo 4 with 190 bits after the point, the lowest word first.
struct Fixed { u64 word[3]; };

// `x 2^n`, truncated.
__device__ __noinline__ Fixed fixed_shift(Fixed x, int n) {
  auto word = [&](int i) { return i >= 0 && i < 3 ? x.word[i] : u64(0); };
  int whole = n >> 6, part = n & 63;
  Fixed y;
  for (int i = 0; i < 3; i++) y.word[i] = word(i - whole) << part | word(i - whole - 1) >> 1 >> (63 - part);
  return y;
}

DEVICE Fixed fixed_magnitude(f64 x) {
  int exponent = binary_exponent(x);
  return fixed_shift({{u64(times_power_of_two(fabs(x), 53 - exponent)), 0, 0}}, exponent - 53 + 190);
}

DEVICE Fixed fixed_add(Fixed a, Fixed b, u64 carry = 0) {
  for (int i = 0; i < 3; i++) {
    u64 sum = a.word[i] + b.word[i];
    a.word[i] = sum + carry;
    carry = sum < b.word[i] || a.word[i] < sum;
  }
  return a;
}

DEVICE Fixed fixed_subtract(Fixed a, Fixed b) { return fixed_add(a, {{~b.word[0], ~b.word[1], ~b.word[2]}}, 1); }

DEVICE bool fixed_exceeds(Fixed a, Fixed b) {
  for (int i = 2; i > 0; i--)
    if (a.word[i] != b.word[i]) return a.word[i] > b.word[i];
  return a.word[0] > b.word[0];
}

// The product, short by at most 16 in the last place.
__device__ __noinline__ Fixed fixed_multiply(Fixed a, Fixed b) {
  Fixed sum = {{0, a.word[2] * b.word[2], __umul64hi(a.word[2], b.word[2])}};
  for (int i = 0; i < 3; i++) {
    sum = fixed_add(sum, {{__umul64hi(a.word[i], b.word[2 - i]), 0, 0}});
    if (i > 0) sum = fixed_add(sum, {{a.word[i] * b.word[3 - i], __umul64hi(a.word[i], b.word[3 - i]), 0}});
  }
  return fixed_shift(sum, 2);
}

DEVICE Fixed fixed_times(Fixed x, u64 n) {
  Fixed low = {{x.word[0] * n, x.word[1] * n, x.word[2] * n}};
  return fixed_add(low, {{0, __umul64hi(x.word[0], n), __umul64hi(x.word[1], n)}});
}

// `(e^x - 1) / x` from the first `terms` terms, for `|x| < 1`.
__device__ __noinline__ Fixed fixed_slope(Fixed magnitude, bool is_negative, int terms) {
  Fixed sum = {};
  while (terms-- > 0) {
    Fixed term = {{FIXED_SERIES[terms][0], FIXED_SERIES[terms][1], FIXED_SERIES[terms][2]}};
    sum = fixed_multiply(sum, magnitude);
    sum = is_negative ? fixed_subtract(term, sum) : fixed_add(term, sum);
  }
  return sum;
}

__device__ __noinline__ f64 scalar_logaddexp(f64 x1, f64 x2) {
  const Fixed ONE = {{0, 0, u64(1) << 62}}, LN_2 = {{FIXED_LN_2[0], FIXED_LN_2[1], FIXED_LN_2[2]}};
  f64 a = x1 > x2 ? x1 : x2, b = x1 > x2 ? x2 : x1, sign = 1;
  int k = int(-b / 0x1.62e42fefa39efp-1 + 1.001), exponent = binary_exponent(a);
  int scale = exponent > 1 - k ? exponent : 1 - k;
  Fixed r = fixed_subtract(fixed_times(LN_2, k), fixed_magnitude(b)), size;
  for (int terms = 20;; terms = sizeof FIXED_SERIES / sizeof(Fixed)) {
    Fixed fraction = fixed_magnitude(times_power_of_two(a, -exponent));
    Fixed first = fixed_multiply(fraction, fixed_slope(fixed_magnitude(a), a < 0, terms));
    Fixed second = fixed_add(ONE, fixed_multiply(r, fixed_slope(r, false, terms)));
    first = fixed_shift(first, exponent - scale), second = fixed_shift(second, -k - scale);
    sign = a < 0 && fixed_exceeds(first, second) ? -1 : 1;
    size = a > 0 ? fixed_add(first, second) : sign > 0 ? fixed_subtract(second, first) : fixed_subtract(first, second);
    if (terms > 20 || fixed_exceeds(size, fixed_shift(ONE, -16))) break;
  }
  for (int zeros = 0; zeros < 192 && size.word[2] >> 63 == 0; zeros++) size = fixed_shift(size, 1), scale--;
  f64 high = times_power_of_two(f64(size.word[2] >> 11), scale + 2 - 53);
  f64 low = times_power_of_two(f64((size.word[2] & 0x7ff) << 42 | size.word[1] >> 22), scale + 2 - 106);
  return real_log1p_of_pair(sign * high, sign * low);
}
