
// Finding the elements of strided arrays, and moving neighbours together.

// The innermost axis comes first. `inverse` is floor((2^64 - 1) / length), and no length is 0.
template <int MOST_AXES, int ARRAYS> struct Walk {
  i64 rank;
  struct { u64 length, inverse; i64 stride[ARRAYS]; } axes[MOST_AXES];

  // The offset in each array of the element that comes `index` in the walk.
  DEVICE void locate(u64 index, i64* offsets) const {
#pragma unroll
    for (int k = 0; k < ARRAYS; k++) offsets[k] = 0;
#pragma unroll
    for (int axis = 0; axis < MOST_AXES; axis++) {
      u64 position = index, length = axes[axis].length;
      if (axis + 1 < rank) {
        index = __umul64hi(position, axes[axis].inverse);
        position -= index * length;
        if (position >= length) position -= length, index++;
      }
#pragma unroll
      for (int k = 0; k < ARRAYS; k++) offsets[k] += (i64)position * axes[axis].stride[k];
      if (axis + 1 >= rank) break;
    }
  }
};

// Neighbours that one instruction moves. They fill at most 16 bytes.
template <class T, int N> struct alignas(N == 1 ? alignof(T) : sizeof(T) * N) Pack { T v[N]; };

template <int N, class T> DEVICE Pack<T, N> load(const T* from) { return *(const Pack<T, N>*)from; }
template <int N, class T> DEVICE void store(T* to, Pack<T, N> pack) { *(Pack<T, N>*)to = pack; }
