//! Products in which each result is a contiguous row times a contiguous column.
//!
//! The order of a sum depends on its length alone: not on the SIMD level, nor on its neighbours.
#![allow(unsafe_code)]

use std::hint::{black_box, select_unpredictable};
use std::ops::Range;
use std::slice;

use super::kernels::{Matrices, Products};
use super::ring::Ring;
use crate::backend::cpu::memory::prefetch::ReadAhead;
use crate::simd::{Isa, Level};

/// The running sums of one product. A shorter one is summed in order.
const LANES: usize = 8;
/// A long product starts with more, to keep the multipliers busy.
const WIDE: usize = 4 * LANES;
/// The rows whose lanes are added up together.
pub(super) const BLOCK: usize = 16;
/// Asking ahead for a smaller operand would push it out of the first cache.
const STREAMED_BYTES: usize = 32 << 10;

/// A vector stored across two cache lines is slow to read back.
#[repr(align(64))]
struct Aligned<T>(T);

#[derive(Clone, Copy)]
struct Dot {
    len: usize,
    conjugates: bool,
    /// For the row and for the column.
    read_ahead: [Option<ReadAhead>; 2],
    isa: Isa,
}

/// # Safety
/// As for `Method::run`. So for all the functions below: a row or column is `len` readable elements.
#[inline]
pub(super) unsafe fn dots<T: Ring>(products: &Products<T>, conjugates: bool, isa: Isa) {
    let Products { count, m, k, n, .. } = *products;
    let ahead = |lines| (count * lines * k >= STREAMED_BYTES / size_of::<T>()).then(ReadAhead::new);
    let read_ahead = [ahead(m), ahead(n)];
    let mut done = 0;
    // This is compiled apart, so that a small product does not pay to set it up.
    if T::IS_REAL_FLOAT && m >= BLOCK {
        isa.run(
            #[inline(always)]
            |isa| {
                let dot = Dot { len: k, conjugates, read_ahead, isa };
                for matrices in products.each() {
                    // SAFETY: passed on.
                    done = unsafe { dot.tall(matrices, m, n) };
                }
            },
        );
    }
    isa.run(
        #[inline(always)]
        |isa| {
            let dot = Dot { len: k, conjugates, read_ahead, isa };
            for [a, b, out] in products.each() {
                for i in done..m {
                    for j in 0..n {
                        // SAFETY: passed on; the row and the column are within the matrices.
                        unsafe { out.at(i, j).write(dot.single(a.at(i, 0), b.at(0, j))) };
                    }
                }
            }
        },
    );
}

impl Dot {
    #[inline(always)]
    unsafe fn single<T: Ring>(self, row: *const T, column: *const T) -> T {
        if self.len < LANES {
            // SAFETY: passed on.
            return unsafe { self.in_order(row, column, self.len) };
        }
        // Seen through, the narrowing sums make the compiler narrow the loops before them too.
        // SAFETY: passed on.
        let [lanes] = black_box(unsafe { self.lanes([row], column) });
        halved::<T, 1>(&halved::<T, 2>(&halved::<T, 4>(&lanes)))[0]
    }

    /// Does as many of the `m` rows as gain from company, and counts them.
    #[inline(always)]
    unsafe fn tall<T: Ring>(self, [a, b, out]: [Matrices<T>; 3], m: usize, n: usize) -> usize {
        if self.len < LANES {
            if n > 1 || a.row_stride != self.len as isize {
                return 0;
            }
            // SAFETY: the rows follow one another, as do the results.
            unsafe {
                let out = slice::from_raw_parts_mut(out.first, m);
                match self.len {
                    2 => self.packed::<T, 2>(a.first, b.first, out),
                    3 => self.packed::<T, 3>(a.first, b.first, out),
                    4 => self.packed::<T, 4>(a.first, b.first, out),
                    5 => self.packed::<T, 5>(a.first, b.first, out),
                    6 => self.packed::<T, 6>(a.first, b.first, out),
                    7 => self.packed::<T, 7>(a.first, b.first, out),
                    _ => return 0,
                }
            }
            return m;
        }
        let Aligned(lanes) = &mut Aligned([[T::ZERO; LANES]; BLOCK]);
        for j in 0..n {
            for top in (0..m / BLOCK).map(|block| block * BLOCK) {
                let mut first = a.at(top, 0).cast_const();
                for lanes in lanes.as_chunks_mut::<4>().0 {
                    let row = |i: isize| first.wrapping_offset(i * a.row_stride);
                    // SAFETY: passed on.
                    *lanes = unsafe { self.lanes([row(0), row(1), row(2), row(3)], b.at(0, j)) };
                    first = row(4);
                }
                // Each halving stays a loop over whole vectors.
                let fours =
                    &mut Aligned(halved::<T, { 4 * BLOCK }>(black_box(&mut *lanes).as_flattened()));
                let twos = &mut Aligned(halved::<T, { 2 * BLOCK }>(&black_box(fours).0));
                let sums = &mut Aligned(halved::<T, BLOCK>(&black_box(twos).0));
                let sums = black_box(sums).0;
                // SAFETY: the elements are within `out`.
                unsafe {
                    if out.row_stride == 1 {
                        out.at(top, j).cast::<[T; BLOCK]>().write(sums);
                    } else {
                        (0..BLOCK).for_each(|i| out.at(top + i, j).write(sums[i]));
                    }
                }
            }
        }
        m / BLOCK * BLOCK
    }

    /// With a constant length, each row takes a lane of a vector.
    #[inline(always)]
    unsafe fn packed<T: Ring, const K: usize>(self, a: *const T, column: *const T, out: &mut [T]) {
        // SAFETY: passed on; there is a row for each result.
        unsafe {
            let column = column.cast::<[T; K]>().read();
            for (i, out) in out.iter_mut().enumerate() {
                *out = self.in_order(a.add(i * K), column.as_ptr(), K);
            }
        }
    }

    #[inline(always)]
    unsafe fn in_order<T: Ring>(self, row: *const T, column: *const T, len: usize) -> T {
        let mut sum = T::ZERO;
        for p in 0..len {
            // SAFETY: passed on.
            let (a, b) = unsafe { (*row.add(p), *column.add(p)) };
            sum = sum.plus_product(a.conjugate_if(self.conjugates), b, self.isa);
        }
        sum
    }

    /// The running sums of each row, which is at least `LANES` long.
    #[inline(always)]
    unsafe fn lanes<T: Ring, const ROWS: usize>(
        self,
        rows: [*const T; ROWS],
        column: *const T,
    ) -> [[T; LANES]; ROWS] {
        let (mut sums, mut done) = ([[T::ZERO; LANES]; ROWS], 0);
        // SAFETY: passed on; every chunk ends within `len`.
        unsafe {
            if self.len >= 2 * WIDE {
                done = self.len / WIDE * WIDE;
                if self.isa.level() == Level::Avx512 {
                    sums = self.wide_lanes(rows, column, done);
                } else {
                    // One row's sums fill the registers.
                    for (sums, row) in sums.iter_mut().zip(rows) {
                        [*sums] = self.wide_lanes([row], column, done);
                    }
                }
            }
            sums = self.plus_chunks(sums, rows, column, done..self.len);
            if !self.len.is_multiple_of(LANES) {
                // The last chunk overlaps the one before, and only its new lanes count.
                static IS_NEW: [[bool; LANES]; 2] = [[false; LANES], [true; LANES]];
                let is_new = &IS_NEW.as_flattened()[self.len % LANES..][..LANES];
                let more = self.plus_chunks(sums, rows, column, self.len - LANES..self.len);
                for (sums, more) in sums.iter_mut().zip(&more) {
                    for lane in 0..LANES {
                        sums[lane] = select_unpredictable(is_new[lane], more[lane], sums[lane]);
                    }
                }
            }
        }
        sums
    }

    #[inline(always)]
    unsafe fn wide_lanes<T: Ring, const ROWS: usize>(
        self,
        rows: [*const T; ROWS],
        column: *const T,
        len: usize,
    ) -> [[T; LANES]; ROWS] {
        // SAFETY: passed on.
        let mut wide = unsafe { self.plus_chunks([[T::ZERO; WIDE]; ROWS], rows, column, 0..len) };
        if ROWS == 1 {
            black_box(&mut wide);
        }
        let mut sums = [[T::ZERO; LANES]; ROWS];
        for (sums, wide) in sums.iter_mut().zip(&wide) {
            for lane in 0..LANES {
                let part = |part: usize| wide[part * LANES + lane];
                sums[lane] = part(0).plus(part(2)).plus(part(1).plus(part(3)));
            }
        }
        sums
    }

    /// Adds the products of the whole chunks in `range`, lane by lane.
    #[inline(always)]
    unsafe fn plus_chunks<T: Ring, const ROWS: usize, const N: usize>(
        self,
        mut sums: [[T; N]; ROWS],
        rows: [*const T; ROWS],
        column: *const T,
        range: Range<usize>,
    ) -> [[T; N]; ROWS] {
        for chunk in 0..(range.end - range.start) / N {
            // SAFETY: passed on.
            let of = |line: *const T| unsafe { &*line.add(range.start + chunk * N).cast() };
            let b: &[T; N] = of(column);
            // Several rows keep the processor's own read-ahead busy enough.
            if ROWS == 1 && N == WIDE {
                self.read_ahead[0].inspect(|ahead| ahead.of(of(rows[0])));
                self.read_ahead[1].inspect(|ahead| ahead.of(b));
            }
            for row in 0..ROWS {
                let a: &[T; N] = of(rows[row]);
                for lane in 0..N {
                    let a = a[lane].conjugate_if(self.conjugates);
                    sums[row][lane] = sums[row][lane].plus_product(a, b[lane], self.isa);
                }
            }
        }
        sums
    }
}

/// The sums of the first `N` pairs of neighbours.
#[inline(always)]
fn halved<T: Ring, const N: usize>(terms: &[T]) -> [T; N] {
    let (pairs, mut sums) = (&terms.as_chunks::<2>().0[..N], [T::ZERO; N]);
    for (sum, [a, b]) in sums.iter_mut().zip(pairs) {
        *sum = a.plus(*b);
    }
    sums
}
