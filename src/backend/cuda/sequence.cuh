// Values that follow from their index. Each sequence does the CPU's arithmetic, in its order.

// The low bits of `start + i * step`.
struct Wrapping {
  u64 start, step;
  DEVICE u64 at(i64 i) const { return start + step * (u64)i; }
};

// `start + i * step` in 128 bits, low word first, rounded once.
struct Integers {
  u64 start[2], step[2];
  DEVICE f64 at(i64 i) const {
    u64 low = start[0] + step[0] * (u64)i;
    u64 high = start[1] + step[1] * (u64)i + __umul64hi(step[0], (u64)i) + (low < start[0]);
    bool is_negative = high >> 63;
    if (is_negative) {
      high = ~high + (low == 0);
      low = 0 - low;
    }
    f64 magnitude = (f64)low;
    if (high != 0) {
      // The last of the leading 64 bits stands for all that follow.
      int spare = __clzll((i64)high);
      u64 leading = high << spare | low >> 1 >> (63 - spare) | (low << spare != 0);
      magnitude = ldexp((f64)leading, 64 - spare);
    }
    return is_negative ? -magnitude : magnitude;
  }
};

struct Steps {
  f64 start, step, scale;
  DEVICE f64 at(i64 i) const { return (start + (f64)i * step) * scale; }
};

// As `Line::at` in `math/line.rs`.
struct Line {
  f64 start, stop, steps, scale;
  DEVICE f64 at(i64 index) const {
    f64 i = (f64)index, a = start * scale, b = stop * scale, rest = steps - i;
    if (i == 0) return start;
    if (rest == 0) return stop;
    f64 left = a * rest, right = b * i, sum = left + right, from_right = sum - left;
    if (!(fabs(sum) <= 0x1.fffffffffffffp1023)) return sum;
    f64 sum_error = (left - (sum - from_right)) + (right - from_right);
    f64 error = sum_error + (fma(a, rest, -left) + fma(b, i, -right));
    f64 quotient = sum * (1 / steps), remainder = fma(quotient, -steps, sum) + error;
    return fma(remainder, 1 / steps, quotient) * (1 / scale);
  }
};

struct Lines {
  Line re, im;
  DEVICE c128 at(i64 i) const { return {re.at(i), im.at(i)}; }
};

template <int REPEATS, class Sequence, class T>
DEVICE void tabulate(const Sequence& sequence, T* out, i64 count) {
  i64 first = blockIdx.x * (i64)(REPEATS * BLOCK) + threadIdx.x;
#pragma unroll
  for (int repeat = 0; repeat < REPEATS; repeat++) {
    i64 i = first + repeat * BLOCK;
    if (i < count) deliver(out[i], sequence.at(i));
  }
}
