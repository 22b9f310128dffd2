
// Elementwise programs. A thread makes all its loads before it computes, so that they overlap.

// The packs at `first` and every `step` after it that end by `end`.
template <int N, int REPEATS, class S> DEVICE void map(const S& source, i64 first, i64 step, i64 end) {
  typename S::template Operands<N> operands[REPEATS];
  i64 at[REPEATS][S::ARRAYS];
#pragma unroll
  for (int r = 0; r < REPEATS; r++)
    if (first + r * step + N <= end) {
      source.walk.locate(first + r * step, at[r]);
      operands[r] = source.template fetch<N>(at[r]);
    }
#pragma unroll
  for (int r = 0; r < REPEATS; r++)
    if (first + r * step + N <= end) source.template put<N>(at[r], source.template apply<N>(operands[r]));
}

// Grid: ceil(count / (N REPEATS BLOCK)).
template <int N, int REPEATS, class S> DEVICE void map_packs(const S& source, i64 count) {
  map<N, REPEATS>(source, (blockIdx.x * (i64)(REPEATS * BLOCK) + threadIdx.x) * N, BLOCK * N, count);
  if (thread_number() < count % N) map<1, 1>(source, count - 1 - thread_number(), 0, count);
}

// With no `columns`, as `map_packs`. Otherwise some operand runs down the rows, and a warp covers a
// patch of 4 rows by 8 columns, which suits both directions.
// Grid: ceil(rows / 32) ceil(columns / (8 REPEATS)).
template <int REPEATS, class S> DEVICE void map_singles(const S& source, i64 count, i64 columns) {
  i64 first = blockIdx.x * (i64)(REPEATS * BLOCK) + threadIdx.x, step = BLOCK, end = count;
  if (columns) {
    u32 across = (columns + 8 * REPEATS - 1) / (8 * REPEATS);
    i64 start = (blockIdx.x / across * 32ll + threadIdx.x / 8) * columns;
    first = start + blockIdx.x % across * (8ll * REPEATS) + threadIdx.x % 8, step = 8;
    if (start < count) end = start + columns;
  }
  if (first < end) map<1, REPEATS>(source, first, step, end);
}
