
// How terms combine. A fold has a `State`, with `identity()`, `lift(term, position)`,
// `merge(earlier, later)` and `finish(state, divisor)`. A reduction merges in any order.

DEVICE f64 in_double(f32 x) { return x; }
DEVICE f64 in_double(f64 x) { return x; }
template <class T> DEVICE c128 in_double(Complex<T> z) { return {z.re, z.im}; }

DEVICE f64 not_a_number() { return from_bits(0x7ff8000000000000ull); }

template <bool IS_PRODUCT> struct Wrapping {
  typedef u64 State;
  static DEVICE u64 identity() { return IS_PRODUCT; }
  template <class T> static DEVICE u64 lift(T term, i64) { return (u64)term; }
  static DEVICE u64 merge(u64 a, u64 b) { return IS_PRODUCT ? a * b : a + b; }
  static DEVICE u64 finish(u64 state, f64) { return state; }
};

struct PlainSum {
  typedef f64 State;
  static DEVICE f64 identity() { return -0.0; }
  static DEVICE f64 lift(f64 term, i64) { return term; }
  static DEVICE f64 merge(f64 a, f64 b) { return a + b; }
  static DEVICE f64 finish(f64 state, f64 divisor) { return divisor == 1 ? state : state / divisor; }
};

struct CompensatedSum {
  struct State { f64 sum, error; };
  static DEVICE State identity() { return {-0.0, 0.0}; }
  static DEVICE State lift(f64 term, i64) { return {term, -0.0}; }
  static DEVICE State merge(State a, State b) {
    f64 sum = a.sum + b.sum, from_b = sum - a.sum;
    return {sum, a.error + b.error + ((a.sum - (sum - from_b)) + (b.sum - from_b))};
  }
  // An infinite sum leaves NaN as its error, and adding a zero could change a zero's sign.
  static DEVICE f64 finish(State state, f64 divisor) {
    return PlainSum::finish(fabs(state.error) > 0 ? state.sum + state.error : state.sum, divisor);
  }
};

template <class Sum> struct EachPart {
  typedef Complex<typename Sum::State> State;
  static DEVICE State identity() { return {Sum::identity(), Sum::identity()}; }
  template <class T> static DEVICE State lift(Complex<T> z, i64) { return {Sum::lift(z.re, 0), Sum::lift(z.im, 0)}; }
  static DEVICE State merge(State a, State b) { return {Sum::merge(a.re, b.re), Sum::merge(a.im, b.im)}; }
  static DEVICE c128 finish(State z, f64 divisor) { return {Sum::finish(z.re, divisor), Sum::finish(z.im, divisor)}; }
};

DEVICE c128 operator*(c128 a, f64 b) { return {a.re * b, a.im * b}; }
DEVICE f64 largest_part(f64 x) { return fabs(x); }
DEVICE f64 largest_part(c128 z) { return fabs(z.re) < fabs(z.im) ? fabs(z.im) : fabs(z.re); }

// The exponent is kept apart, or a thread that met only the large factors would overflow.
template <class W> struct ScaledProduct {
  struct State { W value; i64 exponent; };
  // The identity is never multiplied, since a complex infinity times 1 is NaN.
  static constexpr i64 NO_FACTOR = -0x7fffffffffffffffll;
  static DEVICE State identity() { return {W{1}, NO_FACTOR}; }
  static DEVICE State moderate(W value, i64 exponent) {
    f64 size = largest_part(value);
    i64 shift = size > 0x1p+400 ? 700 : size < 0x1p-400 ? -700 : 0;
    return {value * power_of_two(-shift), exponent + shift};
  }
  template <class T> static DEVICE State lift(T factor, i64) { return moderate(in_double(factor), 0); }
  static DEVICE State merge(State a, State b) {
    if (a.exponent == NO_FACTOR) return b;
    if (b.exponent == NO_FACTOR) return a;
    return moderate(a.value * b.value, a.exponent + b.exponent);
  }
  static DEVICE W finish(State state, f64) {
    i64 left = state.exponent == NO_FACTOR ? 0 : state.exponent;
    for (int i = 0; i < 3 && left != 0; i++) {
      i64 step = left < 0 ? -700 : 700;
      state.value = state.value * power_of_two(step), left -= step;
    }
    return state.value;
  }
};

// The mean is measured from `origin`, a value near it, so that it keeps its low bits.
struct Variance {
  struct State { f64 count, origin, mean, squares; };
  static DEVICE State identity() { return {0, 0, 0, 0}; }
  static DEVICE State lift(f64 term, i64) { return {1, term, 0, term - term}; }
  // Chan, Golub and LeVeque's update.
  static DEVICE State merge(State a, State b) {
    if (a.count == 0) return b;
    if (b.count == 0) return a;
    f64 count = a.count + b.count, distance = (b.origin - a.origin) + (b.mean - a.mean);
    f64 step = distance * (b.count / count);
    return {count, a.origin, a.mean + step, a.squares + b.squares + distance * a.count * step};
  }
  static DEVICE f64 finish(State state, f64 divisor) { return divisor > 0 ? state.squares / divisor : not_a_number(); }
};

template <class T> DEVICE T bound(T, bool is_greatest) {
  T least = (T)((T)-1 < 0 ? 1ull << (8 * sizeof(T) - 1) : 0);
  return is_greatest ? (T)~least : least;
}
DEVICE bool bound(bool, bool is_greatest) { return is_greatest; }
DEVICE f32 bound(f32, bool is_greatest) { return from_bits(is_greatest ? 0x7f800000u : 0xff800000u); }
DEVICE f64 bound(f64, bool is_greatest) { return bound(0.0f, is_greatest); }

// NaN beats everything else.
template <class T, bool GREATEST> struct Extreme {
  typedef T State;
  static DEVICE bool beats(T b, T a) { return (GREATEST ? b > a : b < a) || (b != b && a == a); }
  static DEVICE T identity() { return bound(T(), !GREATEST); }
  static DEVICE T lift(T term, i64) { return term; }
  static DEVICE T merge(T a, T b) { return beats(b, a) ? b : a; }
  static DEVICE T finish(T state, f64) { return state; }
};

template <class T, bool GREATEST> struct PlaceOf {
  typedef Extreme<T, GREATEST> Value;
  struct State { T value; i64 position; };
  static DEVICE State identity() { return {Value::identity(), 0x7fffffffffffffffll}; }
  static DEVICE State lift(T term, i64 position) { return {term, position}; }
  static DEVICE State merge(State a, State b) {
    return Value::beats(b.value, a.value) || (b.position < a.position && !Value::beats(a.value, b.value)) ? b : a;
  }
  static DEVICE i64 finish(State state, f64) { return state.position; }
};
