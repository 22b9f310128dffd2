
// What cuFFT leaves to its caller, in place on contiguous complex lines.

// Opposite factors conjugate too. Grid: ceil(count / BLOCK).
template <class T> DEVICE void scale_parts(Complex<T>* values, i64 count, f64 of_re, f64 of_im) {
  i64 i = thread_number();
  if (i < count) values[i] = {values[i].re * (T)of_re, values[i].im * (T)of_im};
}

// Makes the spectra of real signals real where they must be. Grid: ceil(lines / BLOCK).
template <class T> DEVICE void clear_ends(Complex<T>* values, i64 lines, i64 points) {
  i64 line = thread_number(), bins = points / 2 + 1;
  if (line >= lines) return;
  values[line * bins].im = 0;
  if (points % 2 == 0) values[line * bins + bins - 1].im = 0;
}
