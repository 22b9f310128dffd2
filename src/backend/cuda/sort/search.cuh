
// Binary search, with a thread for each value. Grid: ceil(count / BLOCK).

template <class Word> DEVICE i64 words_before(const Word* sorted, i64 length, Word value, Order<Word> order, bool with_ties) {
  Word key = order.key(value);
  i64 low = 0, high = length;
  while (low < high) {
    i64 middle = (low + high) >> 1;
    Word there = order.key(sorted[middle]);
    if (there < key || (with_ties && there == key)) low = middle + 1;
    else high = middle;
  }
  return low;
}

template <class Word>
DEVICE void search(const Word* sorted, i64 length, const Word* values, i64 count, Order<Word> order, i64* out, bool after_ties) {
  i64 i = thread_number();
  if (i < count) out[i] = words_before(sorted, length, values[i], order, after_ties);
}

template <class Word>
DEVICE void contains(const Word* sorted, i64 length, const Word* values, i64 count, Order<Word> order, u8* out, bool invert) {
  i64 i = thread_number();
  if (i >= count) return;
  i64 place = words_before(sorted, length, values[i], order, false);
  out[i] = invert != (place < length && order.key(sorted[place]) == order.key(values[i]) && !order.is_nan(values[i]));
}
