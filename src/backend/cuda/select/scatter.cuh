
// Writing to selected elements, as if one after another.

template <class T> DEVICE T plus(T a, T b) { return (T)((u64)a + (u64)b); }
DEVICE f32 plus(f32 a, f32 b) { return a + b; }
DEVICE f64 plus(f64 a, f64 b) { return a + b; }
template <class T> DEVICE Complex<T> plus(Complex<T> a, Complex<T> b) { return a + b; }

template <class T> DEVICE T times(T a, T b) { return (T)((u64)a * (u64)b); }
DEVICE f32 times(f32 a, f32 b) { return a * b; }
DEVICE f64 times(f64 a, f64 b) { return a * b; }
template <class T> DEVICE Complex<T> times(Complex<T> a, Complex<T> b) { return a * b; }

// -0 is less than 0.
template <class T> DEVICE bool is_less(T a, T b) { return a < b; }
DEVICE bool is_less(f32 a, f32 b) { return a < b || (a == b && bits(a) > bits(b)); }
DEVICE bool is_less(f64 a, f64 b) { return a < b || (a == b && bits(a) > bits(b)); }
template <class T> DEVICE T lesser(T a, T b) { return b != b || is_less(b, a) ? b : a; }
template <class T> DEVICE T greater(T a, T b) { return b != b || is_less(a, b) ? b : a; }

template <class T, class Combine> DEVICE T combined(T a, T b, Combine combine) { return combine(a, b); }
template <class Combine> DEVICE f16 combined(f16 a, f16 b, Combine combine) { return to_f16(combine(widen(a), widen(b))); }
template <class Combine> DEVICE bf16 combined(bf16 a, bf16 b, Combine combine) { return to_bf16(combine(widen(a), widen(b))); }

// For writes whose order makes no difference.
template <class L, class T, class Write> DEVICE void scatter_freely(const L& lookup, T* target, const T* values, i64 count, Write write) {
  i64 i = thread_number(), selected, other;
  if (i < count && lookup.find(i, selected, other)) write(target + selected, values[other]);
}

// Where each position leads, counted from the lowest element of the target.
template <class L> DEVICE void write_keys(const L& lookup, u64* keys, i64 count, i64 below) {
  i64 i = thread_number(), selected, other;
  if (i < count) keys[i] = lookup.find(i, selected, other) ? selected + below : 0;
}

// `sorted` lists the positions so that those with one key come together and in order. Each position
// selects `each` elements. Grid: ceil(count each / BLOCK).
struct Runs {
  const u64* keys;
  const i64* sorted;
  i64 count, each;
  DEVICE bool continues(i64 rank) const { return rank > 0 && rank < count && keys[sorted[rank]] == keys[sorted[rank - 1]]; }
  // Doubles its step while the run lasts, and then halves it.
  DEVICE i64 end_of(i64 rank) const {
    u64 key = keys[sorted[rank]];
    i64 step = 1;
    for (; rank + step < count && keys[sorted[rank + step]] == key; step *= 2) rank += step;
    for (step /= 2; step > 0; step /= 2)
      if (rank + step < count && keys[sorted[rank + step]] == key) rank += step;
    return rank + 1;
  }
};

template <class L, class T> DEVICE void scatter_last(const L& lookup, T* target, const T* values, Runs runs) {
  i64 rank = thread_number() / runs.each, within = thread_number() - rank * runs.each, selected, other;
  if (rank >= runs.count || runs.continues(rank + 1)) return;
  if (lookup.find(runs.sorted[rank] * runs.each + within, selected, other)) target[selected] = values[other];
}

template <class L, class T, class Combine>
DEVICE void scatter_in_turn(const L& lookup, T* target, const T* values, Runs runs, Combine combine) {
  i64 rank = thread_number() / runs.each, within = thread_number() - rank * runs.each, selected, other;
  if (rank >= runs.count || runs.continues(rank)) return;
  if (!lookup.find(runs.sorted[rank] * runs.each + within, selected, other)) return;
  T total = target[selected];
#pragma unroll 4
  for (i64 end = runs.end_of(rank); rank < end; rank++)
    total = combined(total, values[lookup.other_offset(runs.sorted[rank] * runs.each + within)], combine);
  target[selected] = total;
}
