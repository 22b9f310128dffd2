
// Visiting the true elements of a mask in order. Grid: ceil(count / TILE), but for `fill_where`.

constexpr int ITEMS = 16, TILE = BLOCK * ITEMS;

// N divides ITEMS.
template <int N, class S> DEVICE void count_true(const S& mask, u32* counts, i64 count) {
  u32 own = 0, total;
#pragma unroll
  for (int r = 0; r < ITEMS / N; r++) {
    i64 index = blockIdx.x * (i64)TILE + (r * BLOCK + threadIdx.x) * N;
    if (index + N <= count) for (bool is_true : mask.template read<N>(index).v) own += is_true;
    else for (; index < count; index++) own += mask.template read<1>(index).v[0];
  }
  count_before(own, total);
  if (threadIdx.x == 0) counts[blockIdx.x] = total;
}

// Calls `visit(index, rank)`. `ends` is the scan of the counts. A mask that another stream changes
// meanwhile cannot push a rank past them.
template <class S, class Visit> DEVICE void visit_true(const S& mask, const i64* ends, i64 count, Visit visit) {
  int lane = threadIdx.x % WARP;
  i64 first = (blockIdx.x * (i64)WARPS + threadIdx.x / WARP) * (WARP * ITEMS) + lane;
  bool is_true[ITEMS];
  u32 votes[ITEMS], in_warp = 0, total;
#pragma unroll
  for (int r = 0; r < ITEMS; r++) is_true[r] = first + r * WARP < count && mask.template read<1>(first + r * WARP).v[0];
#pragma unroll
  for (int r = 0; r < ITEMS; r++) in_warp += __popc(votes[r] = __ballot_sync(ALL_LANES, is_true[r]));
  u32 before = from_lane(count_before(lane == 0 ? in_warp : 0, total), 0);
  i64 start = (blockIdx.x == 0 ? 0 : ends[blockIdx.x - 1]) + before, end = ends[blockIdx.x];
#pragma unroll
  for (int r = 0; r < ITEMS; r++) {
    i64 rank = start + __popc(votes[r] & ((1u << lane) - 1));
    if (is_true[r] && rank < end) visit(first + r * WARP, rank);
    start += __popc(votes[r]);
  }
}

template <class W> DEVICE i64 offset_of(const W& walk, i64 index) {
  i64 offset;
  walk.locate(index, &offset);
  return offset;
}

// The walk's arrays are the target and the mask. Grid: ceil(count / BLOCK).
template <class W, class T> DEVICE void fill_where(const W& walk, T* target, const u8* mask, const T* value, i64 count) {
  i64 at[2];
  if (thread_number() >= count) return;
  walk.locate(thread_number(), at);
  if (mask[at[1]]) target[at[0]] = *value;
}
