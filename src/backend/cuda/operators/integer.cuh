// Integer division and powers, with the results of `math/integer`.

// Rounds down. Division by zero gives 0.
template <class T> DEVICE T integer_quotient(T a, T b) {
  if (b == 0) return 0;
  if constexpr (T(-1) < T(0)) {
    if (b == -1) return T(negated(a));
    return T(a / b - (a % b != 0 && (a ^ b) < 0));
  } else {
    return T(a / b);
  }
}

template <class T> DEVICE T integer_remainder(T a, T b) {
  return b == 0 ? T(0) : T(wrapping(a) - wrapping(integer_quotient(a, b)) * wrapping(b));
}

template <class T> DEVICE T integer_power(T base, T exponent) {
  auto square = wrapping(base), power = wrapping(T(1));
  if (exponent == 2) return T(square * square);
  for (auto rest = wrapping(exponent); rest != 0; rest >>= 1, square *= square)
    if (rest & 1) power *= square;
  return T(power);
}
