//! The loops that multiply evenly spaced matrices on one thread.
#![allow(unsafe_code)]

use std::slice;

use super::ring::Ring;
use crate::backend::cpu::memory::prefetch::ReadAhead;
use crate::simd::{Isa, Level};

/// Evenly spaced matrices. Strides count elements.
#[derive(Clone, Copy)]
pub(super) struct Matrices<T> {
    pub(super) first: *mut T,
    pub(super) step: isize,
    pub(super) row_stride: isize,
    pub(super) column_stride: isize,
}

// SAFETY: these are only addresses; the unsafe functions that take them say who may touch them.
unsafe impl<T> Sync for Matrices<T> {}

impl<T> Matrices<T> {
    #[inline(always)]
    fn at(&self, row: usize, column: usize) -> *mut T {
        let offset = row as isize * self.row_stride + column as isize * self.column_stride;
        self.first.wrapping_offset(offset)
    }

    #[inline(always)]
    pub(super) fn starting_at(self, row: usize, column: usize) -> Self {
        Matrices { first: self.at(row, column), ..self }
    }

    #[inline(always)]
    pub(super) fn shifted(self, offset: isize) -> Self {
        Matrices { first: self.first.wrapping_offset(offset), ..self }
    }
}

/// `count` products of an `m` by `k` matrix in `a` and a `k` by `n` matrix in `b`. No length is 0,
/// and the rows of `out` are contiguous.
#[derive(Clone, Copy)]
pub(super) struct Products<T> {
    pub(super) a: Matrices<T>,
    pub(super) b: Matrices<T>,
    pub(super) out: Matrices<T>,
    pub(super) count: usize,
    pub(super) m: usize,
    pub(super) k: usize,
    pub(super) n: usize,
}

/// An element's bits do not depend on how the plan cuts the result into tasks.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Method {
    /// For contiguous rows of `a` and contiguous columns of `b`.
    Dots,
    /// For results of one element, where the matrices of both operands are one element apart.
    DotsSideBySide,
    /// For contiguous rows of `b`, `depth` of them at a time.
    Tiles { depth: usize },
    /// For large floating matrices in any layout.
    Gemm,
}

impl Method {
    /// # Safety
    /// The layout must be the one that the method is for, `a` and `b` must be readable, and `out`
    /// must be ours to write.
    pub(super) unsafe fn run<T: Ring>(self, products: Products<T>) {
        let isa = Isa::current();
        // SAFETY: the caller's promise.
        unsafe {
            match self {
                Method::Dots => isa.run(
                    #[inline(always)]
                    |isa| dots(products, isa),
                ),
                Method::DotsSideBySide => isa.run(
                    #[inline(always)]
                    |isa| dots_side_by_side(products, isa),
                ),
                Method::Tiles { depth } => isa.run(
                    #[inline(always)]
                    |isa| tiles(products, depth, isa),
                ),
                Method::Gemm => call_gemm(products),
            }
        }
    }
}

impl<T: Copy> Products<T> {
    #[inline(always)]
    fn each(self) -> impl Iterator<Item = [Matrices<T>; 3]> {
        let Products { a, b, out, .. } = self;
        (0..self.count as isize)
            .map(move |i| [a.shifted(i * a.step), b.shifted(i * b.step), out.shifted(i * out.step)])
    }
}

unsafe fn call_gemm<T: Ring>(products: Products<T>) {
    let Some(one) = T::GEMM_ONE else { unreachable!("integers have their own kernels") };
    for [a, b, out] in products.each() {
        // SAFETY: as for `Method::run`; `out` is not read.
        unsafe {
            gemm::gemm(
                products.m,
                products.n,
                products.k,
                out.first,
                out.column_stride,
                out.row_stride,
                false,
                a.first,
                a.column_stride,
                a.row_stride,
                b.first,
                b.column_stride,
                b.row_stride,
                T::ZERO,
                one,
                false,
                false,
                false,
                gemm::Parallelism::None,
            );
        }
    }
}

#[inline(always)]
unsafe fn dots<T: Ring>(products: Products<T>, isa: Isa) {
    let Products { m, k, n, .. } = products;
    for [a, b, out] in products.each() {
        for i in 0..m {
            for j in 0..n {
                // SAFETY: as for `Method::run`: the row and the column are `k` adjacent elements.
                unsafe {
                    let row = slice::from_raw_parts(a.at(i, 0), k);
                    out.at(i, j).write(dot(row, slice::from_raw_parts(b.at(0, j), k), isa));
                }
            }
        }
    }
}

/// The number of running sums is fixed, so every SIMD level adds in the same order.
#[inline(always)]
fn dot<T: Ring>(mut a: &[T], mut b: &[T], isa: Isa) -> T {
    let mut total = T::ZERO;
    if a.len() >= 32 {
        total = take_chunks::<T, 32>(&mut a, &mut b, isa);
    }
    if a.len() >= 8 {
        total = total.plus(take_chunks::<T, 8>(&mut a, &mut b, isa));
    }
    for (&a, &b) in a.iter().zip(b) {
        total = total.plus_product(a, b, isa);
    }
    total
}

/// The dot product of all whole chunks, which are taken off the slices.
#[inline(always)]
fn take_chunks<T: Ring, const LANES: usize>(a: &mut &[T], b: &mut &[T], isa: Isa) -> T {
    let ((a_chunks, a_rest), (b_chunks, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    (*a, *b) = (a_rest, b_rest);
    let mut sums = [T::ZERO; LANES];
    let read_ahead = ReadAhead::new();
    for (a, b) in a_chunks.iter().zip(b_chunks) {
        read_ahead.of(a);
        read_ahead.of(b);
        for lane in 0..LANES {
            sums[lane] = sums[lane].plus_product(a[lane], b[lane], isa);
        }
    }
    // Seen through, the narrowing sums below make the compiler narrow the loop above too.
    let mut sums = std::hint::black_box(sums);
    for half in [16, 8, 4, 2, 1] {
        if half < LANES {
            for lane in 0..half {
                sums[lane] = sums[lane].plus(sums[lane + half]);
            }
        }
    }
    sums[0]
}

#[inline(always)]
unsafe fn dots_side_by_side<T: Ring>(products: Products<T>, isa: Isa) {
    const WIDTH: usize = 512;
    const DEPTH: usize = 64;
    let Products { a, b, out, count, k, .. } = products;
    let mut sums = [T::ZERO; WIDTH];
    for start in (0..count).step_by(WIDTH) {
        let width = WIDTH.min(count - start);
        let sums = &mut sums[..width];
        // SAFETY: as for `Method::run`: the results are adjacent.
        let totals = unsafe { slice::from_raw_parts_mut(out.first.add(start), width) };
        totals.fill(T::ZERO);
        for block in (0..k).step_by(DEPTH) {
            for p in block..k.min(block + DEPTH) {
                // SAFETY: as for `Method::run`: element `p` of the vectors are adjacent.
                let (a, b) = unsafe {
                    let (a, b) = (a.at(0, p).add(start), b.at(p, 0).add(start));
                    (slice::from_raw_parts(a, width), slice::from_raw_parts(b, width))
                };
                for lane in 0..width {
                    sums[lane] = sums[lane].plus_product(a[lane], b[lane], isa);
                }
            }
            for lane in 0..width {
                totals[lane] = totals[lane].plus(sums[lane]);
                sums[lane] = T::ZERO;
            }
        }
    }
}

/// Covers the columns with ever narrower strips. Each strip runs through all the matrices, so the
/// choice of width costs a small matrix nothing.
#[inline(always)]
unsafe fn tiles<T: Ring>(products: Products<T>, depth: usize, isa: Isa) {
    let Products { a, b, k, n, .. } = products;
    // Four rows of a strip fill eight registers.
    let widest = if isa.level() == Level::Avx512 { 128 } else { 64 } / size_of::<T>();
    for start in (0..k).step_by(depth) {
        let (a, b) = (a.starting_at(0, start), b.starting_at(start, 0));
        let block = Products { a, b, k: depth.min(k - start), ..products };
        let mut column = 0;
        macro_rules! strips {
            ($($width:literal)*) => {$(
                while $width <= widest && n - column >= $width {
                    // SAFETY: as for `Method::run`; the strip is within the matrices.
                    unsafe { strip::<T, $width>(block, column, start > 0, isa) };
                    column += $width;
                }
            )*};
        }
        strips!(32 16 8 4 3 2 1);
    }
}

#[inline(always)]
unsafe fn strip<T: Ring, const WIDTH: usize>(
    products: Products<T>,
    column: usize,
    adds: bool,
    isa: Isa,
) {
    let Products { m, k, .. } = products;
    for [a, b, out] in products.each() {
        let b = b.starting_at(0, column);
        let at = |row| [a.starting_at(row, 0), b, out.starting_at(row, column)];
        // SAFETY: as for `Method::run`; the tiles are within the strip.
        unsafe {
            for quad in 0..m / 4 {
                tile::<T, 4, WIDTH>(at(4 * quad), k, adds, isa);
            }
            for row in m - m % 4..m {
                tile::<T, 1, WIDTH>(at(row), k, adds, isa);
            }
        }
    }
}

#[inline(always)]
unsafe fn tile<T: Ring, const ROWS: usize, const WIDTH: usize>(
    [a, b, out]: [Matrices<T>; 3],
    k: usize,
    adds: bool,
    isa: Isa,
) {
    let mut sums = [[T::ZERO; WIDTH]; ROWS];
    for p in 0..k {
        // SAFETY: as for `Method::run`: a row of `b` is contiguous.
        let b = unsafe { b.at(p, 0).cast::<[T; WIDTH]>().read() };
        for (row, sums) in sums.iter_mut().enumerate() {
            // SAFETY: the element is within `a`.
            let a = unsafe { a.at(row, p).read() };
            for lane in 0..WIDTH {
                sums[lane] = sums[lane].plus_product(a, b[lane], isa);
            }
        }
    }
    for (row, mut sums) in sums.into_iter().enumerate() {
        // SAFETY: as for `Method::run`: a row of `out` is contiguous, and ours.
        let out = unsafe { &mut *out.at(row, 0).cast::<[T; WIDTH]>() };
        if adds {
            for lane in 0..WIDTH {
                sums[lane] = sums[lane].plus(out[lane]);
            }
        }
        *out = sums;
    }
}
