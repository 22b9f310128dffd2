// The discrete Fourier transform of any length, for the cuFFT double.
#pragma once

#include <complex>
#include <vector>

namespace standin {

template <class Real> class Fourier {
 public:
  typedef std::complex<Real> Complex;

  explicit Fourier(size_t points) : points(points), padded(points) {
    if (points & (points - 1))
      for (padded = 1; padded < 2 * points;) padded *= 2;
    for (size_t i = 0; i < padded / 2; i++) roots.push_back(root(i, padded));
    if (padded == points) return;
    filter.resize(padded);
    for (size_t i = 0; i < points; i++) {
      chirp.push_back(root(i * i % (2 * points), 2 * points));
      filter[i] = filter[(padded - i) % padded] = conj(chirp[i]) / Real(padded);
    }
    radix_two(filter);
  }

  // With a negative exponent. Other lengths than powers of two go by Bluestein's convolution.
  void forward(std::vector<Complex>& line) const {
    if (padded == points) return radix_two(line);
    for (size_t i = 0; i < points; i++) line[i] *= chirp[i];
    line.resize(padded);
    radix_two(line);
    for (size_t i = 0; i < padded; i++) line[i] = conj(line[i] * filter[i]);
    radix_two(line);
    line.resize(points);
    for (size_t i = 0; i < points; i++) line[i] = conj(line[i]) * chirp[i];
  }

 private:
  size_t points, padded;
  std::vector<Complex> roots, chirp, filter;

  static Complex root(size_t step, size_t steps) {
    if (4 * step == steps) return {0, -1};
    return std::polar<Real>(1, -2 * Real(M_PIl) * step / steps);
  }

  void radix_two(std::vector<Complex>& line) const {
    for (size_t i = 1, reversed = 0; i < padded; i++) {
      for (size_t bit = padded / 2; !((reversed ^= bit) & bit);) bit /= 2;
      if (i < reversed) std::swap(line[i], line[reversed]);
    }
    for (size_t half = 1, step = padded / 2; half < padded; half *= 2, step /= 2)
      for (size_t start = 0; start < padded; start += 2 * half)
        for (size_t i = 0; i < half; i++) {
          Complex even = line[start + i], odd = line[start + half + i] * roots[i * step];
          line[start + i] = even + odd, line[start + half + i] = even - odd;
        }
  }
};

}  // namespace standin
