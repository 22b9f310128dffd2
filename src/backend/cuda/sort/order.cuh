
// Elements are sorted as words, which move unchanged. Only the keys that order them are altered.

// `infinity` is 0 for integers, `sign` for unsigned ones, and `reversal` unless descending.
template <class Word> struct Order {
  u64 sign, infinity, reversal;
  DEVICE bool is_nan(Word word) const { return infinity && (Word)(word & ~(Word)sign) > (Word)infinity; }
  // NaN is greatest, and zeros of either sign tie.
  DEVICE Word key(Word word) const {
    Word key = word ^ (Word)sign;
    if (infinity) key = is_nan(word) ? (Word)~0ull : word > (Word)sign ? (Word)~word : word | (Word)sign;
    return key ^ (Word)reversal;
  }
  DEVICE u32 digit(Word word, int shift) const { return key(word) >> shift & 255; }
};
