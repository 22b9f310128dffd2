// Casts, and what simple operators need.

// An integer in a type whose arithmetic wraps, and which C++ does not promote to a signed one.
template <class T> DEVICE auto wrapping(T x) {
  if constexpr (sizeof(T) == 8) return u64(x);
  else return u32(x);
}

// NVRTC 12.0 to 13.0 lose a plain negation beside a maximum, and do not wrap one of 16 bits.
__constant__ u32 OPAQUE_ZERO{0};

template <class T> DEVICE auto negated(T x) { return OPAQUE_ZERO - wrapping(x); }

template <class T> DEVICE T infinity() { return T(from_bits(0x7f800000u)); }

template <class T> DEVICE bool is_finite(T x) { return fabs(x) < infinity<T>(); }

template <class T> DEVICE bool is_infinite(T x) { return fabs(x) == infinity<T>(); }

// Truncates and saturates. NaN gives 0.
template <class To, class From> DEVICE To saturate(From x) {
  constexpr bool SIGNED = To(-1) < To(0);
  constexpr u64 MOST = ~u64(0) >> (64 - 8 * sizeof(To) + SIGNED);
  constexpr To LEAST = To(~MOST);
  if (x >= From(MOST / 2 + 1) * 2) return To(MOST);
  return x > From(LEAST) ? To(x) : x == x ? LEAST : To(0);
}

// A float whose last bit is set if any was lost, so that rounding it again to 16 bits gives what a
// single rounding would.
template <class From> DEVICE f32 rounded_to_odd(From x) {
  if constexpr (From(0.5) == 0) {
    bool is_negative = From(-1) < From(0) && i64(x) < 0;
    u64 size = is_negative ? 0 - u64(x) : u64(x);
    if (size >> 53) size = (size & ~u64(0x7ff)) | u64((size & 0x7ff) != 0) << 11;
    return rounded_to_odd(is_negative ? -f64(size) : f64(size));
  } else if constexpr (sizeof(From) == 8) {
    f32 nearest = f32(x);
    f64 have = fabs(f64(nearest)), want = fabs(x);
    return from_bits((bits(nearest) - u32(have > want)) | u32(have != want));
  } else {
    return x;
  }
}

template <class Half> DEVICE Half rounded_to(f32 x);
template <> DEVICE f16 rounded_to<f16>(f32 x) { return to_f16(x); }
template <> DEVICE bf16 rounded_to<bf16>(f32 x) { return to_bf16(x); }

// The pattern of the next float after `from` toward `to`. All ones is a NaN in every format.
template <class T, class Word> DEVICE Word next_after(T from, T to, Word from_word, Word to_word) {
  constexpr Word SIGN = Word(1) << (8 * sizeof(Word) - 1);
  if (from != from || to != to) return Word(SIGN - 1);
  if (from == to) return to_word;
  if (from == 0) return Word((to_word & SIGN) | 1);
  return Word((from < to) == (from > 0) ? from_word + 1 : from_word - 1);
}
