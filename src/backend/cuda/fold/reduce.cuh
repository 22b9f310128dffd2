
// Reductions. A long axis is cut into parts, whose states a second pass reduces.

// `group` threads, a power of two, share one part of one result.
struct Cut { i64 results, length, parts, part_length, group; };

// The fold and the source of a second pass.
template <class Fold> struct Merging : Fold {
  static DEVICE typename Fold::State lift(typename Fold::State state, i64) { return state; }
};
template <class State> struct States {
  const State* states;
  template <int N> DEVICE Pack<State, N> read(i64 index) const { return load<N>(states + index); }
};

// Leaves states if there is room for them, and otherwise the results.
template <class Fold, class R> struct Sink {
  static_assert(sizeof(typename Fold::State) <= 32, "the host leaves no more room");
  R* out;
  typename Fold::State* states;
  f64 divisor;
  DEVICE void put(i64 place, typename Fold::State state) const {
    if (states) states[place] = state;
    else deliver(out[place], Fold::finish(state, divisor));
  }
};

template <class Fold, class T, int N> DEVICE typename Fold::State of_pack(Fold, Pack<T, N> pack, i64 position) {
  auto state = Fold::lift(pack.v[0], position);
#pragma unroll
  for (int j = 1; j < N; j++) state = Fold::merge(state, Fold::lift(pack.v[j], position + j));
  return state;
}

// Two passes over a pack spare the division in each merge.
template <class T, int N> DEVICE Variance::State of_pack(Variance, Pack<T, N> pack, i64) {
  f64 origin = pack.v[0], mean = 0, squares = 0;
#pragma unroll
  for (int j = 0; j < N; j++) mean += pack.v[j] - origin;
  mean /= N;
#pragma unroll
  for (int j = 0; j < N; j++) squares += (pack.v[j] - origin - mean) * (pack.v[j] - origin - mean);
  return {N, origin, mean, squares};
}

// Merges the states of `group` threads that are `spacing` apart, into the first of them.
template <class Fold, class State> DEVICE State merge_group(State state, int group, int spacing) {
  __shared__ State shared[BLOCK];
  int own = threadIdx.x, member = own / spacing & (group - 1);
  for (int half = group / 2; half > 0; half /= 2) {
    // Each cell is written once and read once, so one barrier a round is enough.
    if (member >= half && member < 2 * half) shared[own] = state;
    __syncthreads();
    if (member < half) state = Fold::merge(state, shared[own + half * spacing]);
  }
  return state;
}

// The terms of one result follow each other. Grid: ceil(results parts group / BLOCK).
template <class Fold, int N, class S, class Out> DEVICE void reduce_rows(const S& source, Out sink, Cut cut) {
  u32 group = cut.group, member = threadIdx.x & (group - 1);
  i64 task = blockIdx.x * (i64)(BLOCK / group) + threadIdx.x / group;
  i64 row = cut.parts == 1 ? task : task / cut.parts, start = (task - row * cut.parts) * cut.part_length;
  i64 end = row >= cut.results ? 0 : start + cut.part_length < cut.length ? start + cut.part_length : cut.length;
  i64 i = start + member * N;
  auto state = Fold::identity();
  for (; i + N <= end; i += group * N)
    state = Fold::merge(state, of_pack(Fold(), source.template read<N>(row * cut.length + i), i));
  if constexpr (N > 1)
    for (; i < end; i++) state = Fold::merge(state, Fold::lift(source.template read<1>(row * cut.length + i).v[0], i));
  state = merge_group<Fold>(state, group, 1);
  if (member == 0 && row < cut.results) sink.put(task, state);
}

// The terms of one result are `results` apart, which N divides. A block takes a strip of columns.
// Grid: parts ceil(results group / (N BLOCK)).
template <class Fold, int N, class S, class Out> DEVICE void reduce_columns(const S& source, Out sink, Cut cut) {
  u32 group = cut.group, across = BLOCK / group, member = threadIdx.x / across, strips = gridDim.x / (u32)cut.parts;
  i64 part = blockIdx.x / strips, start = part * cut.part_length;
  i64 column = (blockIdx.x % strips * (i64)across + threadIdx.x % across) * N;
  i64 end = column >= cut.results ? 0 : start + cut.part_length < cut.length ? start + cut.part_length : cut.length;
  typename Fold::State states[N];
#pragma unroll
  for (int j = 0; j < N; j++) states[j] = Fold::identity();
  for (i64 i = start + member; i < end; i += group) {
    auto pack = source.template read<N>(i * cut.results + column);
#pragma unroll
    for (int j = 0; j < N; j++) states[j] = Fold::merge(states[j], Fold::lift(pack.v[j], i));
  }
#pragma unroll
  for (int j = 0; j < N; j++) {
    if (j > 0 && group > 1) __syncthreads();
    auto state = merge_group<Fold>(states[j], group, across);
    if (member == 0 && column < cut.results) sink.put(part * cut.results + column + j, state);
  }
}
