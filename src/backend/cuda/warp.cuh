
// What the threads of a warp and of a block tell each other. Every thread must take part.

constexpr int WARP = 32, WARPS = BLOCK / WARP;
constexpr u32 ALL_LANES = 0xffffffffu;

template <class T> DEVICE T from_lane(T value, int lane) {
  static_assert(sizeof(T) % 4 == 0, "it is sent a word at a time");
  u32 words[sizeof(T) / 4];
  memcpy(words, &value, sizeof(T));
#pragma unroll
  for (u32& word : words) word = __shfl_sync(ALL_LANES, word, lane);
  memcpy(&value, words, sizeof(T));
  return value;
}

// The sum of `own` over the threads before this one. It is called once in a kernel.
DEVICE u32 count_before(u32 own, u32& total) {
  __shared__ u32 of_warp[WARPS];
  int lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
  u32 through = own;
#pragma unroll
  for (int step = 1; step < WARP; step *= 2) {
    u32 earlier = from_lane(through, (lane - step) & (WARP - 1));
    if (lane >= step) through += earlier;
  }
  if (lane == WARP - 1) of_warp[warp] = through;
  __syncthreads();
  total = 0;
#pragma unroll
  for (int w = 0; w < WARPS; w++) {
    if (w == warp) through += total;
    total += of_warp[w];
  }
  return through - own;
}
