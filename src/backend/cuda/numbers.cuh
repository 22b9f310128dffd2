// The types of elements. Every kernel starts with this file, and includes nothing.

typedef signed char i8;
typedef short i16;
typedef int i32;
typedef long long i64;
typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned u32;
typedef unsigned long long u64;
typedef float f32;
typedef double f64;
struct f16 { u16 bits; };
struct bf16 { u16 bits; };
template <class T> struct Complex { T re, im; };
typedef Complex<f32> c64;
typedef Complex<f64> c128;

#define DEVICE __device__ __forceinline__
constexpr int BLOCK = 256;

template <class T> DEVICE Complex<T> operator-(Complex<T> z) { return {-z.re, -z.im}; }
template <class T> DEVICE Complex<T> operator+(Complex<T> z, Complex<T> w) { return {z.re + w.re, z.im + w.im}; }
template <class T> DEVICE Complex<T> operator-(Complex<T> z, Complex<T> w) { return {z.re - w.re, z.im - w.im}; }
template <class T> DEVICE Complex<T> operator*(Complex<T> z, Complex<T> w) {
  return {z.re * w.re - z.im * w.im, z.re * w.im + z.im * w.re};
}

// The thread's number in the whole grid.
DEVICE i64 thread_number() { return blockIdx.x * (i64)BLOCK + threadIdx.x; }

DEVICE u32 bits(f32 x) { return __float_as_uint(x); }
DEVICE u64 bits(f64 x) { return __double_as_longlong(x); }
DEVICE f32 from_bits(u32 x) { return __uint_as_float(x); }
DEVICE f64 from_bits(u64 x) { return __longlong_as_double(x); }

DEVICE f32 widen(bf16 x) { return from_bits((u32)x.bits << 16); }
DEVICE bf16 to_bf16(f32 x) {
  u32 word = bits(x);
  return {(u16)(x != x ? word >> 16 | 0x40 : (word + 0x7fff + (word >> 16 & 1)) >> 16)};
}

// Multiplying by 2^112 moves the exponent's bias, of subnormals too.
DEVICE f32 widen(f16 x) {
  u32 rest = (x.bits & 0x7fffu) << 13;
  u32 magnitude = rest >= 0x0f800000u ? rest | 0x7f800000u : bits(from_bits(rest) * 0x1p112f);
  return from_bits((x.bits & 0x8000u) << 16 | magnitude);
}
DEVICE f16 to_f16(f32 x) {
  u32 word = bits(x) & 0x7fffffffu, magnitude;
  if (word >= 0x47800000u) magnitude = word > 0x7f800000u ? 0x7e00u | (word >> 13 & 0x3ffu) : 0x7c00u;
  // Adding a half rounds to the spacing of subnormals.
  else if (word < 0x38800000u) magnitude = bits(from_bits(word) + 0.5f) - 0x3f000000u;
  else magnitude = (word - 0x38000000u + 0xfffu + (word >> 13 & 1)) >> 13;
  return {(u16)((bits(x) >> 16 & 0x8000u) | magnitude)};
}

// Rounds a value to the type of its destination.
template <class R, class X> DEVICE void deliver(R& result, X x) { result = (R)x; }
template <class X> DEVICE void deliver(f16& result, X x) { result = to_f16((f32)x); }
template <class X> DEVICE void deliver(bf16& result, X x) { result = to_bf16((f32)x); }
template <class T> DEVICE void deliver(Complex<T>& result, c128 z) { result = {(T)z.re, (T)z.im}; }
template <class T> DEVICE void deliver(Complex<T>& result, f64 x) { result = {(T)x, (T)0}; }

// For a normal result.
DEVICE f64 power_of_two(int n) { return from_bits(u64(1023 + n) << 52); }
