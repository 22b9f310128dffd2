
// Integer products, a square tile of results for each block.

constexpr int TILE = 64, TILE_DEPTH = 16, TILE_THREADS = 16, EACH = TILE / TILE_THREADS;

// The rows of the left matrix, or the columns of the right one. `step` leads along a sum.
struct Side { i64 lines, stride, step; };

// Copies TILE lines by TILE_DEPTH terms, with zeros past the edges. Neighbouring threads read along
// whichever way the matrix is contiguous.
template <class Sum, class T>
DEVICE void load_tile(Sum (&tile)[TILE_DEPTH][TILE + 1], const T* x, const Side& side, i64 first_line, i64 first_term,
                      i64 length) {
  bool along = side.step == 1;
#pragma unroll
  for (int round = 0; round < TILE * TILE_DEPTH / BLOCK; round++) {
    int i = round * BLOCK + threadIdx.x;
    int line = along ? i / TILE_DEPTH : i % TILE, term = along ? i % TILE_DEPTH : i / TILE;
    bool inside = first_line + line < side.lines && first_term + term < length;
    tile[term][line] = inside ? factor(x[(first_line + line) * side.stride + (first_term + term) * side.step]) : 0;
  }
}

// The walk finds each pair of matrices, and `out` is row-major.
// Grid: matrices ceil(rows / TILE) ceil(columns / TILE).
template <class Starts, class T>
DEVICE void tiles(const Starts& starts, const Side& rows, const Side& columns, i64 length, const T* a, const T* b,
                  T* out) {
  typedef decltype(factor(*a)) Sum;
  __shared__ Sum left[TILE_DEPTH][TILE + 1], right[TILE_DEPTH][TILE + 1];
  u32 down = (rows.lines + TILE - 1) / TILE, across = (columns.lines + TILE - 1) / TILE;
  i64 matrix = blockIdx.x / across / down, at[2];
  i64 top = blockIdx.x / across % down * (i64)TILE, first_column = blockIdx.x % across * (i64)TILE;
  starts.locate(matrix, at);
  int y = threadIdx.x / TILE_THREADS, x = threadIdx.x % TILE_THREADS;
  bool has_results = top + y < rows.lines && first_column + x < columns.lines;
  Sum sums[EACH][EACH] = {};
  for (i64 first = 0; first < length; first += TILE_DEPTH) {
    load_tile(left, a + at[0], rows, top, first, length);
    load_tile(right, b + at[1], columns, first_column, first, length);
    __syncthreads();
    if (has_results) {
#pragma unroll
      for (int term = 0; term < TILE_DEPTH; term++)
#pragma unroll
        for (int i = 0; i < EACH; i++)
#pragma unroll
          for (int j = 0; j < EACH; j++)
            sums[i][j] += left[term][y + i * TILE_THREADS] * right[term][x + j * TILE_THREADS];
    }
    __syncthreads();
  }
#pragma unroll
  for (int i = 0; i < EACH; i++)
#pragma unroll
    for (int j = 0; j < EACH; j++) {
      i64 row = top + y + i * TILE_THREADS, column = first_column + x + j * TILE_THREADS;
      if (row < rows.lines && column < columns.lines)
        deliver(out[(matrix * rows.lines + row) * columns.lines + column], sums[i][j]);
    }
}
