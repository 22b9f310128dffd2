
// The terms of a matrix product. Integers come as unsigned, so that they wrap, and floats are summed
// in double precision.

DEVICE u32 factor(u8 x) { return x; }
DEVICE u32 factor(u16 x) { return x; }
DEVICE u32 factor(u32 x) { return x; }
DEVICE u64 factor(u64 x) { return x; }
DEVICE f64 factor(f16 x) { return widen(x); }
DEVICE f64 factor(bf16 x) { return widen(x); }
DEVICE f64 factor(f32 x) { return x; }
DEVICE f64 factor(f64 x) { return x; }
template <class T> DEVICE c128 factor(Complex<T> z) { return {z.re, z.im}; }

template <class Sum> DEVICE Sum plus_product(Sum sum, Sum a, Sum b) { return sum + a * b; }
DEVICE f64 plus_product(f64 sum, f64 a, f64 b) { return fma(a, b, sum); }
DEVICE c128 plus_product(c128 sum, c128 a, c128 b) {
  return {fma(-a.im, b.im, fma(a.re, b.re, sum.re)), fma(a.im, b.re, fma(a.re, b.im, sum.im))};
}
