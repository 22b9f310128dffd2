
// Following positions. None that is out of bounds is followed, since a fault would spoil the
// context for the whole process. Grid: ceil(count / BLOCK).

// A negative position counts back from `wrap`, which is 0 if positions are unsigned.
struct Positions {
  const i64* at;
  i64 length, wrap, stride;
  DEVICE u64 place(i64 offset) const { i64 position = at[offset]; return (u64)position + (position < 0 ? wrap : 0); }
};

// The walk's arrays are the indexed one, another with the selection's shape, and the positions.
template <int MOST_AXES, int INDICES> struct Lookup {
  Walk<MOST_AXES, 2 + INDICES> walk;
  Positions indices[INDICES ? INDICES : 1];

  DEVICE bool find(i64 index, i64& selected, i64& other) const {
    i64 at[2 + INDICES];
    walk.locate(index, at);
    selected = at[0], other = at[1];
#pragma unroll
    for (int k = 0; k < INDICES; k++) {
      u64 place = indices[k].place(at[2 + k]);
      if (place >= (u64)indices[k].length) return false;
      selected += (i64)place * indices[k].stride;
    }
    return true;
  }

  DEVICE i64 other_offset(i64 index) const {
    i64 at[2 + INDICES];
    walk.locate(index, at);
    return at[1];
  }
};

DEVICE void find_first_outside(Positions positions, i64 count, u64* first) {
  i64 i = thread_number();
  if (i < count && positions.place(i) >= (u64)positions.length) atomicMin(first, (u64)i);
}

template <class L, class T> DEVICE void gather(const L& lookup, const T* source, T* out, i64 count, u8* has_failed) {
  i64 i = thread_number(), selected, other;
  if (i >= count) return;
  if (lookup.find(i, selected, other)) out[other] = source[selected];
  else *has_failed = 1;
}
