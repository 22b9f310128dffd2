// Random numbers: Philox4x32-10 as in `math/philox.rs`, and the draws of `program/sequence.rs`.

struct Stream {
  u64 key, nonce;
  DEVICE Pack<u32, 4> block(u64 number) const {
    u32 a = (u32)number, b = (u32)(number >> 32), c = (u32)nonce, d = (u32)(nonce >> 32);
    u32 first_key = (u32)key, second_key = (u32)(key >> 32);
#pragma unroll
    for (int turn = 0; turn < 10; turn++) {
      u64 p = (u64)a * 0xd2511f53u, q = (u64)c * 0xcd9e8d57u;
      a = (u32)(q >> 32) ^ b ^ first_key;
      b = (u32)q;
      c = (u32)(p >> 32) ^ d ^ second_key;
      d = (u32)p;
      first_key += 0x9e3779b9u;
      second_key += 0xbb67ae85u;
    }
    return {{a, b, c, d}};
  }
};

DEVICE u64 joined(const u32* words) { return (u64)words[1] << 32 | words[0]; }

template <int WORDS> DEVICE u64 leading(const u32* words, u64 count) {
  return (WORDS == 1 ? words[0] : joined(words)) >> (32 * WORDS - count);
}

struct Fraction {
  u64 digits;
  f64 unit;
  template <int WORDS, class T> DEVICE T of(const u32* words) const {
    return (T)leading<WORDS>(words, digits) * (T)unit;
  }
};

struct Bits {
  u64 low, count;
  template <int WORDS, class T> DEVICE T of(const u32* words) const {
    return (T)(low + leading<WORDS>(words, count));
  }
};

struct Span {
  u64 low, span;
  template <int WORDS, class T> DEVICE T of(const u32* words) const {
    u64 offset = __umul64hi(joined(words), span);
    if (WORDS == 4) {
      u64 upper = joined(words + 2);
      offset = __umul64hi(upper, span) + (upper * span + offset < offset);
    }
    return (T)(low + offset);
  }
};

// A thread turns one block of words into neighbouring elements.
template <int WORDS, class Draw, class T>
DEVICE void draw_all(const Stream& stream, const Draw& draw, T* out, i64 count) {
  constexpr int N = 4 / WORDS;
  i64 first = thread_number() * N;
  if (first >= count) return;
  Pack<u32, 4> words = stream.block(thread_number());
  Pack<T, N> values;
#pragma unroll
  for (int j = 0; j < N; j++) values.v[j] = draw.template of<WORDS, T>(words.v + j * WORDS);
  // Narrow draws into a wide type make more than one instruction can store.
  if (sizeof(values) <= 16 && first + N <= count) return store(out + first, values);
#pragma unroll
  for (int j = 0; j < N; j++)
    if (first + j < count) out[first + j] = values.v[j];
}
