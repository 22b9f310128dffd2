
// Running totals. At every level a group starts from exactly the last total of the one before, so
// the sums of terms that are not negative never decrease.

// The terms of a line follow each other in the source. Its totals are `inner` apart, in an array
// whose lines have `stored` elements.
struct Lines {
  i64 count, length, stored, inner, parts, part_length;
  DEVICE i64 start_of(i64 line) const { return inner == 1 ? line * stored : line / inner * stored * inner + line % inner; }
};

// A thread takes a line. Grid: ceil(count / BLOCK).
template <class Fold, class S, class R> DEVICE void scan_alone(const S& source, R* out, Lines lines) {
  i64 line = thread_number();
  if (line >= lines.count) return;
  out += lines.start_of(line);
  auto state = Fold::identity();
  for (i64 i = 0; i < lines.length; i++) {
    state = Fold::merge(state, Fold::lift(source.template read<1>(line * lines.length + i).v[0], i));
    deliver(out[i * lines.inner], Fold::finish(state, 1));
  }
}

constexpr int ITEMS = 4;

// Scans the items of a whole block, each of which is already scanned within its thread.
template <class Fold, class State> DEVICE State scan_tile(State (&items)[ITEMS]) {
  __shared__ State of_warp[WARPS];
  int lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
#pragma unroll
  for (int step = 1; step < WARP; step *= 2) {
    State before = from_lane(items[ITEMS - 1], ((lane & -step) - 1) & (WARP - 1));
#pragma unroll
    for (int j = 0; j < ITEMS; j++)
      if (lane & step) items[j] = Fold::merge(before, items[j]);
  }
  __syncthreads();
  if (lane == WARP - 1) of_warp[warp] = items[ITEMS - 1];
  __syncthreads();
  State total = Fold::identity(), before = total;
  for (int w = 0; w < WARPS; w++) {
    if (w == warp) before = total;
    total = Fold::merge(total, of_warp[w]);
  }
#pragma unroll
  for (int j = 0; j < ITEMS; j++) items[j] = Fold::merge(before, items[j]);
  return total;
}

// The first `count` totals, merged one after another.
template <class Fold, class State> DEVICE State merge_in_turn(const State* totals, int count) {
  __shared__ State staged[BLOCK], merged;
  if (count == 0) return Fold::identity();
  State state = Fold::identity();
  for (int done = 0; done < count; done += BLOCK) {
    if (done + (int)threadIdx.x < count) staged[threadIdx.x] = totals[done + threadIdx.x];
    __syncthreads();
    if (threadIdx.x == 0) {
      for (int i = 0; i < BLOCK && done + i < count; i++) state = Fold::merge(state, staged[i]);
      merged = state;
    }
    __syncthreads();
  }
  return merged;
}

// A block takes one part of a line. With no `out` it leaves that part's total, which the pass that
// has one reads. N divides ITEMS. Grid: count parts.
template <class Fold, int N, class S, class R>
DEVICE void scan_parts(const S& source, R* out, typename Fold::State* totals, Lines lines) {
  typedef typename Fold::State State;
  constexpr int WIDE = sizeof(R) * ITEMS <= 16 ? ITEMS : 16 / sizeof(R);
  i64 line = blockIdx.x / (u32)lines.parts, part = blockIdx.x % (u32)lines.parts, start = part * lines.part_length;
  i64 end = start + lines.part_length < lines.length ? start + lines.part_length : lines.length;
  State carried = Fold::identity(), earlier = carried;
  if (out) out += lines.start_of(line);
  if (out && part > 0) earlier = merge_in_turn<Fold>(totals + line * lines.parts, part);
  bool stores_packs = lines.inner == 1 && (u64)out % (WIDE * sizeof(R)) == 0;
  for (; start < end; start += BLOCK * ITEMS) {
    i64 i = start + threadIdx.x * ITEMS, index = line * lines.length + i;
    State items[ITEMS];
    if (N > 1 && i + ITEMS <= end) {
#pragma unroll
      for (int j = 0; j < ITEMS; j += N) {
        auto pack = source.template read<N>(index + j);
#pragma unroll
        for (int k = 0; k < N; k++) items[j + k] = Fold::lift(pack.v[k], 0);
      }
    } else {
#pragma unroll
      for (int j = 0; j < ITEMS; j++)
        items[j] = i + j < end ? Fold::lift(source.template read<1>(index + j).v[0], 0) : Fold::identity();
    }
#pragma unroll
    for (int j = 1; j < ITEMS; j++) items[j] = Fold::merge(items[j - 1], items[j]);
    State total = scan_tile<Fold>(items);
    if (out) {
#pragma unroll
      for (int j = 0; j < ITEMS; j += WIDE) {
        Pack<R, WIDE> results;
#pragma unroll
        for (int k = 0; k < WIDE; k++)
          deliver(results.v[k], Fold::finish(Fold::merge(earlier, Fold::merge(carried, items[j + k])), 1));
        if (stores_packs && i + j + WIDE <= end) store(out + i + j, results);
        else
#pragma unroll
          for (int k = 0; k < WIDE; k++)
            if (i + j + k < end) out[(i + j + k) * lines.inner] = results.v[k];
      }
    }
    carried = Fold::merge(carried, total);
  }
  if (!out && threadIdx.x == 0) totals[blockIdx.x] = carried;
}
