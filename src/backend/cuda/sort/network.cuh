
// A bitonic sort of rows that are padded to `width`, a power of two up to TILE. Positions break
// ties, so it is stable. Either result may be null. Grid: ceil(rows width / TILE).

constexpr int TILE = 2048;

template <class Word>
DEVICE void sort_short_rows(const Word* words, Word* out, i64* placed, Order<Word> order, i64 rows, int length, int width) {
  __shared__ Word key[TILE];
  __shared__ u16 position[TILE];
  i64 first_row = blockIdx.x * (i64)(TILE / width);
  int cells = rows - first_row < TILE / width ? (rows - first_row) * width : TILE;
  for (int i = threadIdx.x; i < cells; i += BLOCK) {
    int column = position[i] = i & (width - 1);
    key[i] = column < length ? order.key(words[(first_row + i / width) * length + column]) : (Word)~0ull;
  }
  __syncthreads();
  for (int size = 2; size <= width; size *= 2)
    for (int step = size / 2; step > 0; step /= 2) {
      for (int pair = threadIdx.x; pair < cells / 2; pair += BLOCK) {
        int a = 2 * pair - (pair & (step - 1)), b = step == size / 2 ? a ^ (size - 1) : a + step;
        Word x = key[a], y = key[b];
        u16 p = position[a], q = position[b];
        if (y < x || (y == x && q < p)) key[a] = y, key[b] = x, position[a] = q, position[b] = p;
      }
      __syncthreads();
    }
  for (int i = threadIdx.x; i < cells; i += BLOCK) {
    i64 start = (first_row + i / width) * length;
    int column = i & (width - 1);
    if (column < length && out) out[start + column] = words[start + position[i]];
    if (column < length && placed) placed[start + column] = position[i];
  }
}
