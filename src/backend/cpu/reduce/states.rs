//! The running states of any reducer as plain memory, so that the driver is compiled once.
#![allow(unsafe_code)]

use std::mem::MaybeUninit;
use std::slice;

use smallvec::{SmallVec, smallvec};

use super::plan::Piece;
use super::reducer::{Reducer, Rows};
use crate::backend::cpu::tuning::Tuning;
use crate::dtype::convert::with_standard_nan;
use crate::dtype::{DType, Element};
use crate::simd::Isa;

type Bytes = [MaybeUninit<u8>];
type Word = MaybeUninit<u64>;

/// All that is compiled for one reducer. Each function takes memory that is aligned for its states.
pub(super) struct Methods {
    pub terms: DType,
    pub result: DType,
    pub uses_index: bool,
    state_size: usize,
    clear: unsafe fn(&mut Bytes),
    take: unsafe fn(&mut Bytes, Isa, &Piece),
    merge: unsafe fn(&mut Bytes, &mut Bytes),
    is_settled: unsafe fn(&mut Bytes) -> bool,
    finish: unsafe fn(&mut Bytes, &mut [u8], f64),
}

impl Methods {
    pub(super) const fn of<R: Reducer>() -> Methods {
        assert!(size_of::<R>() > 0 && align_of::<R>() <= align_of::<Word>());
        Methods {
            terms: R::In::DTYPE,
            result: R::Out::DTYPE,
            uses_index: R::USES_INDEX,
            state_size: size_of::<R>(),
            clear: clear::<R>,
            take: take::<R>,
            merge: merge::<R>,
            is_settled: is_settled::<R>,
            finish: finish::<R>,
        }
    }
}

/// Memory for states.
pub(super) struct Room {
    methods: &'static Methods,
    words: SmallVec<[Word; 32]>,
}

impl Room {
    pub(super) fn new(methods: &'static Methods, states: usize) -> Room {
        let words = (states * methods.state_size).div_ceil(size_of::<Word>());
        Room { methods, words: smallvec![Word::uninit(); words] }
    }

    /// This many states that have seen no element.
    pub(super) fn empty_states(&mut self, count: usize) -> States<'_> {
        let (methods, words) = (self.methods, &mut self.words[..]);
        // SAFETY: the same memory, and neither type has invalid values.
        let bytes: &mut Bytes =
            unsafe { slice::from_raw_parts_mut(words.as_mut_ptr().cast(), size_of_val(words)) };
        let bytes = &mut bytes[..count * methods.state_size];
        // SAFETY: words are aligned for every state.
        unsafe { (methods.clear)(bytes) };
        States { methods, bytes }
    }
}

/// Adjacent states. `bytes` is aligned for them, and holds a whole number of valid ones.
pub(super) struct States<'a> {
    methods: &'static Methods,
    bytes: &'a mut Bytes,
}

impl<'a> States<'a> {
    pub(super) fn len(&self) -> usize {
        self.bytes.len() / self.methods.state_size
    }

    pub(super) fn reborrow(&mut self) -> States<'_> {
        States { methods: self.methods, bytes: self.bytes }
    }

    pub(super) fn chunks(self, len: usize) -> impl Iterator<Item = States<'a>> {
        let States { methods, bytes } = self;
        bytes.chunks_mut(len * methods.state_size).map(move |bytes| States { methods, bytes })
    }

    /// Takes a piece into the states of its outputs. These states begin with output `first`.
    ///
    /// # Safety
    /// The piece's elements must be valid, and have the dtype `terms`.
    pub(super) unsafe fn take(&mut self, isa: Isa, first: usize, piece: &Piece) {
        let (Piece::Runs { outputs, .. } | Piece::Rows { outputs, .. }) = piece;
        let size = self.methods.state_size;
        let bytes = &mut self.bytes[(outputs.start - first) * size..(outputs.end - first) * size];
        // SAFETY: the type's invariant, and the caller's promise.
        unsafe { (self.methods.take)(bytes, isa, piece) }
    }

    /// Merges each of the `later` states into its counterpart.
    pub(super) fn merge(&mut self, later: States<'_>) {
        assert!(std::ptr::eq(self.methods, later.methods));
        // SAFETY: the type's invariant, and both hold the same reducer's states.
        unsafe { (self.methods.merge)(self.bytes, later.bytes) }
    }

    /// Whether no further element can change the first result.
    pub(super) fn is_settled(&mut self) -> bool {
        // SAFETY: the type's invariant.
        unsafe { (self.methods.is_settled)(self.bytes) }
    }

    /// Writes into `out` one element of the dtype `result` for each state.
    pub(super) fn finish(self, out: &mut [u8], divisor: f64) {
        // SAFETY: the type's invariant.
        unsafe { (self.methods.finish)(self.bytes, out, divisor) }
    }
}

/// # Safety
/// The bytes must be aligned for `T` and hold valid values of it. The functions below pass this on.
#[inline(always)]
unsafe fn typed<T>(bytes: &mut Bytes) -> &mut [T] {
    // SAFETY: the caller's promise.
    unsafe { slice::from_raw_parts_mut(bytes.as_mut_ptr().cast(), bytes.len() / size_of::<T>()) }
}

unsafe fn clear<R: Reducer>(states: &mut Bytes) {
    // SAFETY: they are aligned, and need hold nothing yet.
    for state in unsafe { typed::<MaybeUninit<R>>(states) } {
        state.write(R::EMPTY);
    }
}

unsafe fn take<R: Reducer>(states: &mut Bytes, isa: Isa, piece: &Piece) {
    // SAFETY: passed on.
    let states = unsafe { typed::<R>(states) };
    match *piece {
        Piece::Runs { elements, len, index, .. } => {
            // SAFETY: the piece has this many elements of `R::In`.
            let elements = unsafe { slice::from_raw_parts(elements.cast(), states.len() * len) };
            let narrows = R::WIDENS_F32 && Tuning::current().widens_narrowly;
            let isa = if narrows { isa.without_avx512() } else { isa };
            isa.run(
                #[inline(always)]
                move |isa| {
                    for (place, state) in states.iter_mut().enumerate() {
                        *state = state.fold(isa, &elements[place * len..][..len], index);
                    }
                },
            );
        }
        Piece::Rows { elements, rows, pitch, index, .. } => {
            let len = (rows - 1) * pitch + states.len();
            // SAFETY: as above, for `rows` rows that are `pitch` apart.
            let elements = unsafe { slice::from_raw_parts(elements.cast(), len) };
            isa.run(
                #[inline(always)]
                move |_| R::fold_rows(states, Rows { elements, count: rows, pitch, index }),
            );
        }
    }
}

unsafe fn merge<R: Reducer>(states: &mut Bytes, later: &mut Bytes) {
    // SAFETY: passed on.
    let (states, later) = unsafe { (typed::<R>(states), typed::<R>(later)) };
    for (state, later) in states.iter_mut().zip(later) {
        *state = state.merge(*later);
    }
}

unsafe fn is_settled<R: Reducer>(states: &mut Bytes) -> bool {
    // SAFETY: passed on.
    let states = unsafe { typed::<R>(states) };
    states[0].is_settled()
}

unsafe fn finish<R: Reducer>(states: &mut Bytes, out: &mut [u8], divisor: f64) {
    // SAFETY: passed on.
    let states = unsafe { typed::<R>(states) };
    assert!(out.len() == states.len() * size_of::<R::Out>());
    let out = out.as_mut_ptr().cast::<R::Out>();
    Isa::current().run(
        #[inline(always)]
        move |_| {
            for (place, state) in states.iter().enumerate() {
                let result = with_standard_nan(state.finish(divisor));
                // SAFETY: within the length asserted above, and elements have no padding.
                unsafe { out.add(place).write_unaligned(result) };
            }
        },
    );
}
