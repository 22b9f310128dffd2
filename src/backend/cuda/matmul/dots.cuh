
// Each result of a product as a sum of its own, with any strides.

template <class Sum> DEVICE Sum warp_total(Sum sum) {
  for (int step = 1; step < 32; step *= 2) sum += __shfl_sync(~0u, sum, threadIdx.x % 32 ^ step);
  return sum;
}
DEVICE c128 warp_total(c128 sum) { return {warp_total(sum.re), warp_total(sum.im)}; }

// Each sum has `length` terms, in `parts` of `part_length`.
struct Sums { i64 count, length, parts, part_length, a_step, b_step; };

// GROUP threads, 1 or a warp, share one part of one sum. The walk finds each sum's first factors, and
// `out` is (parts, count). Grid: ceil(parts count GROUP / BLOCK).
template <int GROUP, class Starts, class T, class Out>
DEVICE void dots(const Starts& starts, const Sums& sums, const T* a, const T* b, Out* out) {
  i64 task = thread_number() / GROUP, part = sums.parts == 1 ? 0 : task / sums.count, at[2];
  if (task >= sums.parts * sums.count) return;
  starts.locate(task - part * sums.count, at);
  i64 first = part * sums.part_length, end = min(first + sums.part_length, sums.length);
  decltype(factor(*a)) sum = {};
#pragma unroll 4
  for (i64 i = first + threadIdx.x % GROUP; i < end; i += GROUP)
    sum = plus_product(sum, factor(a[at[0] + i * sums.a_step]), factor(b[at[1] + i * sums.b_step]));
  if constexpr (GROUP > 1) sum = warp_total(sum);
  if (threadIdx.x % GROUP == 0) deliver(out[task], sum);
}
