//! An operator's form for the host: a loop over contiguous elements, compiled once for each dtype
//! and SIMD level. It is part of the operator because other crates write it, through `operator!`.
#![allow(unsafe_code)]

use std::array;
use std::cell::Cell;
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::slice;

use crate::dtype::{DType, Element};
use crate::simd::Isa;

pub(crate) const MAX_OPERANDS: usize = 3;

pub(crate) type Run = for<'a> fn(Call<'a>) -> Filled<'a>;

/// Proof that a call's output was written. Other crates get one only by having it written.
pub struct Filled<'a>(PhantomData<Cell<&'a ()>>);

impl Filled<'_> {
    /// For a kernel that has written all of [`Call::into_out`].
    pub(crate) const BY_KERNEL: Self = Filled(PhantomData);
}

/// The operands of a call that are a single element, which stands for all.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scalars {
    None,
    /// The first of two.
    First,
    /// All but the first.
    Rest,
}

impl Scalars {
    /// From a bit for each of `count` operands, the first lowest.
    #[inline]
    pub(crate) fn of(bits: u8, count: usize) -> Option<Scalars> {
        match (bits, count) {
            (0, _) => Some(Scalars::None),
            (0b1, 2) => Some(Scalars::First),
            (0b10, 2) | (0b110, 3) => Some(Scalars::Rest),
            _ => None,
        }
    }
}

/// One operator's loop for one dtype.
#[derive(Clone, Copy)]
pub struct Kernel {
    pub(crate) dtype: DType,
    pub(crate) run: Run,
    /// Whether the output may be the first operand itself.
    pub(crate) in_place: bool,
    /// Whether `run` takes [`Scalars::Rest`] as slices of one element.
    pub(crate) takes_short_slices: bool,
    /// The time for one element, relative to moving its bytes.
    pub(crate) weight: u8,
}

impl Kernel {
    /// A kernel whose `run` uses [`Call::map`].
    pub const fn map<T: Element>(run: Run) -> Kernel {
        let weight = if T::DTYPE.real() as u8 == T::DTYPE as u8 { 1 } else { 4 };
        Kernel { dtype: T::DTYPE, run, in_place: true, takes_short_slices: false, weight }
    }

    /// A kernel whose `run` works on whole slices.
    pub const fn blocks<T: Element>(run: Run) -> Kernel {
        Kernel { dtype: T::DTYPE, run, in_place: false, takes_short_slices: false, weight: 4 }
    }

    /// Whether such operands need not be repeated in a buffer. At the baseline level the extra
    /// loops of [`Call::map`] would not repay their time to compile.
    pub(crate) fn takes(&self, scalars: Scalars, isa: Isa) -> bool {
        scalars == Scalars::None
            || self.in_place && isa.has_fma()
            || self.takes_short_slices && scalars == Scalars::Rest
    }
}

/// The memory for one run of a kernel. Its methods check the types, so kernels are safe code.
pub struct Call<'a> {
    isa: Isa,
    operands: &'a [(*const u8, DType)],
    out: (*mut u8, DType),
    len: usize,
    scalars: Scalars,
    _exclusive: PhantomData<&'a mut [u8]>,
}

impl<'a> Call<'a> {
    /// # Safety
    /// Each operand must be `len` adjacent elements of its dtype, and `out` room for as many. The
    /// output overlaps no operand, except that it may be the first of several exactly if the
    /// kernel is `in_place`.
    #[inline(always)]
    pub(crate) unsafe fn new(
        isa: Isa,
        operands: &'a [(*const u8, DType)],
        out: (*mut u8, DType),
        len: usize,
    ) -> Self {
        Call { isa, operands, out, len, scalars: Scalars::None, _exclusive: PhantomData }
    }

    /// These operands then need only one element, and are not the output.
    #[inline(always)]
    pub(crate) fn with(self, scalars: Scalars) -> Self {
        Call { scalars, ..self }
    }

    #[inline(always)]
    fn operand<T: Element>(&self, place: usize) -> *const T {
        let (pointer, dtype) = self.operands[place];
        assert!(dtype == T::DTYPE);
        pointer.cast()
    }

    /// Apart from `map`, so that it is compiled once for each dtype and not for each kernel.
    #[inline]
    fn operands<T: Element, const N: usize>(&self) -> [*const T; N] {
        assert!(N > 1 || self.scalars == Scalars::None, "the kernel takes no scalars");
        array::from_fn(|place| self.operand(place))
    }

    #[inline(always)]
    fn out<T: Element>(&self) -> *mut T {
        assert!(self.out.1 == T::DTYPE);
        self.out.0.cast()
    }

    /// Applies `f` to each set of elements, in a loop that the compiler vectorises.
    #[inline(always)]
    pub fn map<T: Element, O: Element, const N: usize>(
        self,
        f: impl Fn([T; N]) -> O + Copy,
    ) -> Filled<'a> {
        let operands = self.operands::<T, N>();
        let (out, len, scalars) = (self.out::<O>(), self.len, self.scalars);
        self.isa.run(
            #[inline(always)]
            // SAFETY: by the contract of `new`, and each loop is the one for `scalars`.
            move |isa| unsafe {
                if const { N == 1 } {
                    map_loop::<_, _, N, 0>(operands, out, len, f);
                } else if scalars == Scalars::None {
                    map_or_update::<_, _, N, 0>(operands, out, len, f);
                } else if !isa.has_fma() {
                    unreachable!("the kernel takes no scalars");
                } else if scalars == Scalars::Rest {
                    map_or_update::<_, _, N, { !1 }>(operands, out, len, f);
                } else if const { N == 2 } {
                    map_loop::<_, _, N, 1>(operands, out, len, f);
                } else {
                    unreachable!("only the first of two operands can be a scalar");
                }
            },
        );
        Filled::BY_KERNEL
    }

    /// Hands `f` the operands and a zeroed output as slices, compiled for each SIMD level.
    #[inline(always)]
    pub fn blocks<T: Element, O: Element, const N: usize>(
        self,
        f: impl FnOnce([&[T]; N], &mut [O]),
    ) -> Filled<'a> {
        let (isa, operands, out) = self.slices::<T, O, N>();
        out.fill(MaybeUninit::new(O::default()));
        // SAFETY: every element has just been written.
        let out = unsafe { out.assume_init_mut() };
        // What `f` calls in turn must run at the caller's level, on whichever thread.
        crate::simd::with_level(isa.level(), || {
            isa.run(
                #[inline(always)]
                move |_| f(operands, out),
            );
        });
        Filled::BY_KERNEL
    }

    /// The operands and the output as slices. The caller writes every element of the output.
    #[inline(always)]
    pub(crate) fn slices<T: Element, O: Element, const N: usize>(
        self,
    ) -> (Isa, [&'a [T]; N], &'a mut [MaybeUninit<O>]) {
        let operands = array::from_fn(|place| self.slice(place));
        (self.isa, operands, self.into_out())
    }

    #[inline(always)]
    pub(crate) fn slice<T: Element>(&self, place: usize) -> &'a [T] {
        assert!(self.operands[place].0 != self.out.0);
        let is_scalar = self.scalars == if place == 0 { Scalars::First } else { Scalars::Rest };
        // SAFETY: by the contract of `new`, and since this operand is not the output.
        unsafe { slice::from_raw_parts(self.operand(place), if is_scalar { 1 } else { self.len }) }
    }

    /// The caller writes every element.
    #[inline(always)]
    pub(crate) fn into_out<O: Element>(self) -> &'a mut [MaybeUninit<O>] {
        // SAFETY: by the contract of `new`; `slice` lends no operand that is the output.
        unsafe { slice::from_raw_parts_mut(self.out::<O>().cast(), self.len) }
    }

    #[inline(always)]
    pub(crate) fn isa(&self) -> Isa {
        self.isa
    }
}

/// # Safety
/// As for [`map_loop`].
#[inline(always)]
unsafe fn map_or_update<T: Element, O, const N: usize, const SCALARS: u8>(
    mut operands: [*const T; N],
    out: *mut O,
    len: usize,
    f: impl Fn([T; N]) -> O,
) {
    // The compiler vectorises an update only if it sees one pointer on both sides.
    if const { size_of::<T>() == size_of::<O>() } && operands[0].cast() == out.cast_const() {
        let out = std::hint::black_box(out);
        operands[0] = out.cast();
        // SAFETY: passed on.
        unsafe { map_loop::<T, O, N, SCALARS>(operands, out, len, f) }
    } else {
        // SAFETY: passed on.
        unsafe { map_loop::<T, O, N, SCALARS>(operands, out, len, f) }
    }
}

/// # Safety
/// An operand whose bit is set in `SCALARS` must reach one element, and all other pointers `len`.
#[inline(always)]
unsafe fn map_loop<T: Element, O, const N: usize, const SCALARS: u8>(
    operands: [*const T; N],
    out: *mut O,
    len: usize,
    f: impl Fn([T; N]) -> O,
) {
    let mut elements = [T::default(); N];
    // SAFETY: each scalar has its one element, and `i` is below `len`.
    unsafe {
        read::<T, N, SCALARS, true>(&mut elements, operands, 0);
        for i in 0..len {
            read::<T, N, SCALARS, false>(&mut elements, operands, i);
            out.add(i).write(f(elements));
        }
    }
}

/// Reads element `i` of the scalars, or else of the other operands. It is not `inline(always)`,
/// so that its loop is unrolled once and not in every kernel.
///
/// # Safety
/// Those operands must have that element.
#[inline]
unsafe fn read<T: Copy, const N: usize, const SCALARS: u8, const IS_SCALAR: bool>(
    elements: &mut [T; N],
    operands: [*const T; N],
    i: usize,
) {
    for place in 0..N {
        if (SCALARS >> place & 1 == 1) == IS_SCALAR {
            // SAFETY: the caller's promise.
            elements[place] = unsafe { operands[place].add(i).read() };
        }
    }
}
