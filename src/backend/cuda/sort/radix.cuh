
// A stable sort of long rows, 8 bits in a pass: count the digits, scan the counts, place the words.
// Grid: rows ceil(length / TILE).

constexpr int ITEMS = 16, TILE = BLOCK * ITEMS;

struct Tile {
  i64 first, in_row, cell;
  int present;
  // `cell` is that of the thread's digit, among counts in the order of row, digit and tile.
  DEVICE Tile(i64 length) {
    u32 tiles = (length + TILE - 1) / TILE, row = blockIdx.x / tiles, tile = blockIdx.x % tiles;
    in_row = tile * (i64)TILE, first = row * length + in_row;
    cell = (row * 256ll + threadIdx.x) * tiles + tile;
    present = length - in_row < TILE ? length - in_row : TILE;
  }
};

template <class Word> DEVICE void count_digits(const Word* words, u32* counts, Order<Word> order, i64 length, int shift) {
  __shared__ u32 seen[256];
  Tile tile(length);
  Word own[ITEMS];
  seen[threadIdx.x] = 0;
#pragma unroll
  for (int r = 0; r < ITEMS; r++)
    if (r * BLOCK + (int)threadIdx.x < tile.present) own[r] = words[tile.first + r * BLOCK + threadIdx.x];
  __syncthreads();
#pragma unroll
  for (int r = 0; r < ITEMS; r++)
    if (r * BLOCK + (int)threadIdx.x < tile.present) atomicAdd(&seen[order.digit(own[r], shift)], 1u);
  __syncthreads();
  counts[tile.cell] = seen[threadIdx.x];
}

// `ends` is the scan of the counts. Positions move along to `placed`, if it is there; in the first
// pass there are none yet.
template <class Word>
DEVICE void place_digits(const Word* words, Word* out, const i64* positions, i64* placed, const i64* ends,
                         Order<Word> order, i64 length, int shift) {
  __shared__ u16 next[WARPS][256], origin[TILE];
  __shared__ Word sorted[TILE];
  __shared__ i64 base[256];
  Tile tile(length);
  int lane = threadIdx.x % WARP, warp = threadIdx.x / WARP, first = warp * WARP * ITEMS + lane;
  for (int w = 0; w < WARPS; w++) next[w][threadIdx.x] = 0;
  Word own[ITEMS];
  u16 rank[ITEMS];
#pragma unroll
  for (int r = 0; r < ITEMS; r++) own[r] = first + r * WARP < tile.present ? words[tile.first + first + r * WARP] : 0;
  // Padding has the greatest digit, so it stays behind every word.
  auto digit_of = [&](int r) { return first + r * WARP < tile.present ? order.digit(own[r], shift) : 255u; };
  __syncthreads();
#pragma unroll
  for (int r = 0; r < ITEMS; r++) {
    u32 digit = digit_of(r), same = ALL_LANES;
#pragma unroll
    for (int bit = 0; bit < 8; bit++) {
      bool is_set = digit >> bit & 1;
      u32 votes = __ballot_sync(ALL_LANES, is_set);
      same &= is_set ? votes : ~votes;
    }
    u32 earlier = __popc(same & ((1u << lane) - 1));
    rank[r] = next[warp][digit] + earlier;
    __syncwarp();
    if (earlier == 0) next[warp][digit] += __popc(same);
    __syncwarp();
  }
  __syncthreads();
  u32 of_digit = 0, total;
  for (int w = 0; w < WARPS; w++) of_digit += next[w][threadIdx.x];
  u32 start = count_before(of_digit, total);
  base[threadIdx.x] = (tile.cell == 0 ? 0 : ends[tile.cell - 1]) - start;
  for (int w = 0; w < WARPS; w++) {
    u32 here = next[w][threadIdx.x];
    next[w][threadIdx.x] = start, start += here;
  }
  __syncthreads();
#pragma unroll
  for (int r = 0; r < ITEMS; r++) {
    int place = next[warp][digit_of(r)] + rank[r];
    sorted[place] = own[r], origin[place] = first + r * WARP;
  }
  __syncthreads();
#pragma unroll 4
  for (int i = threadIdx.x; i < tile.present; i += BLOCK) {
    i64 to = base[order.digit(sorted[i], shift)] + i;
    out[to] = sorted[i];
    if (placed) placed[to] = positions ? positions[tile.first + origin[i]] : tile.in_row + origin[i];
  }
}
