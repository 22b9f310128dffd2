// What CUDA C++ builds in, for g++. Every kernel reads this, so it includes nothing, and what can be
// a declaration is one: the loader finds those in the stand-in and in libm.

#define __device__
#define __host__
#define __global__
#define __constant__
#define __grid_constant__
#define __shared__ static
#define __forceinline__ inline
#define __noinline__
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))

typedef unsigned long size_t;
struct uint3 { unsigned x, y, z; };
extern uint3 threadIdx asm("standin_thread"), blockIdx asm("standin_block");
extern uint3 blockDim asm("standin_block_size"), gridDim asm("standin_grid_size");
constexpr int warpSize = 32;

extern "C" void* memcpy(void*, const void*, size_t);
extern "C" void* memset(void*, int, size_t);
extern "C" int printf(const char*, ...);
#define __trap __builtin_trap

// ---- Threads

void __syncthreads() asm("standin_sync_block");
void __syncwarp(unsigned mask = ~0u) asm("standin_sync_warp");
unsigned __ballot_sync(unsigned mask, int vote) asm("standin_ballot");
inline int __any_sync(unsigned mask, int vote) { return __ballot_sync(mask, vote) != 0; }
inline int __all_sync(unsigned mask, int vote) { return __ballot_sync(mask, vote) == mask; }
inline void __threadfence() {}

#define STANDIN_SHUFFLE(T) T __shfl_sync(unsigned mask, T value, int lane, int width = 32) asm("standin_shuffle");
STANDIN_SHUFFLE(int) STANDIN_SHUFFLE(unsigned) STANDIN_SHUFFLE(long long) STANDIN_SHUFFLE(unsigned long long)

// One thread runs at a time, so any update is atomic.
#define STANDIN_ATOMIC(name, T, update) inline T name(T* to, T value) { T old = *to; *to = update; return old; }
#define STANDIN_ATOMICS(T) \
  STANDIN_ATOMIC(atomicMin, T, value < old ? value : old) STANDIN_ATOMIC(atomicMax, T, value > old ? value : old) \
  STANDIN_ATOMIC(atomicAnd, T, old & value) STANDIN_ATOMIC(atomicOr, T, old | value) \
  STANDIN_ATOMIC(atomicXor, T, old ^ value)
#define STANDIN_CAS(T) inline T atomicCAS(T* to, T expected, T value) { T old = *to; if (old == expected) *to = value; return old; }
STANDIN_ATOMICS(int) STANDIN_ATOMICS(unsigned) STANDIN_ATOMICS(long long) STANDIN_ATOMICS(unsigned long long)
STANDIN_CAS(int) STANDIN_CAS(unsigned) STANDIN_CAS(unsigned long long) STANDIN_CAS(unsigned short)
STANDIN_ATOMIC(atomicAdd, int, (unsigned)old + value) STANDIN_ATOMIC(atomicAdd, unsigned, old + value)
STANDIN_ATOMIC(atomicAdd, unsigned long long, old + value)
STANDIN_ATOMIC(atomicAdd, float, old + value) STANDIN_ATOMIC(atomicAdd, double, old + value)
STANDIN_ATOMIC(atomicExch, int, value) STANDIN_ATOMIC(atomicExch, unsigned, value)
STANDIN_ATOMIC(atomicExch, unsigned long long, value) STANDIN_ATOMIC(atomicExch, float, value)

// ---- Bits

inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline int __clz(int x) { return x ? __builtin_clz(x) : 32; }
inline int __clzll(long long x) { return x ? __builtin_clzll(x) : 64; }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline int __ffsll(long long x) { return __builtin_ffsll(x); }
inline unsigned __umulhi(unsigned a, unsigned b) { return (unsigned long long)a * b >> 32; }
inline unsigned long long __umul64hi(unsigned long long a, unsigned long long b) { return (unsigned __int128)a * b >> 64; }

#define STANDIN_CAST(name, To, From) \
  __attribute__((always_inline)) inline To name(From x) { return __builtin_bit_cast(To, x); }
STANDIN_CAST(__float_as_uint, unsigned, float) STANDIN_CAST(__uint_as_float, float, unsigned)
STANDIN_CAST(__float_as_int, int, float) STANDIN_CAST(__int_as_float, float, int)
STANDIN_CAST(__double_as_longlong, long long, double) STANDIN_CAST(__longlong_as_double, double, long long)

inline float __shfl_sync(unsigned mask, float value, int lane, int width = 32) {
  return __uint_as_float(__shfl_sync(mask, __float_as_uint(value), lane, width));
}
inline double __shfl_sync(unsigned mask, double value, int lane, int width = 32) {
  return __longlong_as_double(__shfl_sync(mask, __double_as_longlong(value), lane, width));
}

// ---- Math: only functions whose results are exact, and so the same in CUDA and in libm

#define STANDIN_MATH(name, parameters) \
  extern "C" double name parameters(double); extern "C" float name##f parameters(float); \
  float name parameters(float) asm(#name "f");
#define STANDIN_ONE(T) (T)
#define STANDIN_TWO(T) (T, T)
#define STANDIN_THREE(T) (T, T, T)
#define STANDIN_SCALE(T) (T, int)
#define STANDIN_SPLIT(T) (T, int*)
STANDIN_MATH(sqrt, STANDIN_ONE) STANDIN_MATH(fabs, STANDIN_ONE) STANDIN_MATH(floor, STANDIN_ONE)
STANDIN_MATH(ceil, STANDIN_ONE) STANDIN_MATH(trunc, STANDIN_ONE) STANDIN_MATH(rint, STANDIN_ONE)
STANDIN_MATH(round, STANDIN_ONE) STANDIN_MATH(copysign, STANDIN_TWO) STANDIN_MATH(fmod, STANDIN_TWO)
STANDIN_MATH(fmin, STANDIN_TWO) STANDIN_MATH(fmax, STANDIN_TWO) STANDIN_MATH(nextafter, STANDIN_TWO)
STANDIN_MATH(fma, STANDIN_THREE) STANDIN_MATH(ldexp, STANDIN_SCALE) STANDIN_MATH(scalbn, STANDIN_SCALE)
STANDIN_MATH(frexp, STANDIN_SPLIT)

#define STANDIN_CLASSIFY(T) \
  inline bool isnan(T x) { return __builtin_isnan(x); } inline bool isinf(T x) { return __builtin_isinf(x); } \
  inline bool isfinite(T x) { return __builtin_isfinite(x); } inline bool signbit(T x) { return __builtin_signbit(x); }
STANDIN_CLASSIFY(float) STANDIN_CLASSIFY(double)

#define STANDIN_ORDER(T) inline T min(T a, T b) { return b < a ? b : a; } inline T max(T a, T b) { return b > a ? b : a; }
STANDIN_ORDER(int) STANDIN_ORDER(unsigned) STANDIN_ORDER(long long) STANDIN_ORDER(unsigned long long)
