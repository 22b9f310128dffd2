//! The loops that multiply evenly spaced matrices on one thread.
#![allow(unsafe_code)]

use std::{array, slice};

use super::dots::dots;
use super::ring::Ring;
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
    pub(super) fn at(&self, row: usize, column: usize) -> *mut T {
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
    /// For contiguous rows of `a` and contiguous columns of `b`. It can conjugate `a`.
    Dots { conjugates: bool },
    /// For results of one element, where the matrices of both operands are one element apart.
    DotsSideBySide,
    /// For contiguous rows of `b`.
    Tiles,
    /// For long, contiguous rows of `b`, which few rows of `a` use.
    ScaledRows,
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
                Method::Dots { conjugates } => dots(&products, conjugates, isa),
                Method::DotsSideBySide => isa.run(
                    #[inline(always)]
                    |isa| dots_side_by_side(products, isa),
                ),
                Method::Tiles => isa.run(
                    #[inline(always)]
                    |isa| tiles(products, isa),
                ),
                Method::ScaledRows => isa.run(
                    #[inline(always)]
                    |isa| scaled_rows(products, isa),
                ),
                Method::Gemm => call_gemm(products),
            }
        }
    }
}

impl<T: Copy> Products<T> {
    #[inline(always)]
    pub(super) fn each(self) -> impl Iterator<Item = [Matrices<T>; 3]> {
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
unsafe fn scaled_rows<T: Ring>(products: Products<T>, isa: Isa) {
    // The rows of `b` stream, and the prefetcher follows only so many.
    const DEPTH: usize = 8;
    let Products { m, k, n, .. } = products;
    for [a, b, out] in products.each() {
        // SAFETY: as for `Method::run`: the rows of `b` and of `out` are `n` adjacent elements.
        unsafe {
            let results = |i| slice::from_raw_parts_mut(out.at(i, 0), n);
            for i in 0..m {
                let sums = results(i);
                sums.fill(T::ZERO);
                for p in 0..k % DEPTH {
                    let scale = *a.at(i, p);
                    for (sum, &b) in sums.iter_mut().zip(slice::from_raw_parts(b.at(p, 0), n)) {
                        *sum = sum.plus_product(scale, b, isa);
                    }
                }
            }
            for top in (k % DEPTH..k).step_by(DEPTH) {
                for i in 0..m {
                    let (scales, b) =
                        (array::from_fn(|p| *a.at(i, top + p)), b.starting_at(top, 0));
                    add_scaled_rows::<T, DEPTH>(results(i), scales, b, isa);
                }
            }
        }
    }
}

/// As an argument, `totals` is known not to overlap `b`, so the loop vectorises.
#[inline(always)]
unsafe fn add_scaled_rows<T: Ring, const ROWS: usize>(
    totals: &mut [T],
    scales: [T; ROWS],
    b: Matrices<T>,
    isa: Isa,
) {
    for (j, total) in totals.iter_mut().enumerate() {
        let mut sum = T::ZERO;
        for (p, &scale) in scales.iter().enumerate() {
            // SAFETY: as for `Method::run`: a row of `b` is contiguous.
            sum = sum.plus_product(scale, unsafe { *b.at(p, 0).add(j) }, isa);
        }
        *total = total.plus(sum);
    }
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

/// The terms that a tile adds up before it adds them to its results.
const TILE_DEPTH: usize = 128;

/// Covers the columns with ever narrower strips. Each strip runs through all the matrices, so the
/// choice of width costs a small matrix nothing.
#[inline(always)]
unsafe fn tiles<T: Ring>(products: Products<T>, isa: Isa) {
    let Products { a, b, m, k, n, .. } = products;
    // Four rows of a strip fill eight registers.
    let widest = if isa.level() == Level::Avx512 { 128 } else { 64 } / size_of::<T>();
    let mut start = 0;
    while start < k {
        let is_deep = T::IS_REAL_FLOAT && m == 1 && k - start >= 4 * TILE_DEPTH;
        let depth = if is_deep { 4 * TILE_DEPTH } else { TILE_DEPTH.min(k - start) };
        let (a, b) = (a.starting_at(0, start), b.starting_at(start, 0));
        let block = Products { a, b, k: depth, ..products };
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
        start += depth;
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
            if T::IS_REAL_FLOAT && k > TILE_DEPTH {
                deep_tile::<T, WIDTH>(at(0), adds, isa);
                continue;
            }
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

/// Four tiles of one row, abreast, since a tile's sums wait for each other. The bits are the same.
#[inline(always)]
unsafe fn deep_tile<T: Ring, const WIDTH: usize>(
    [a, b, out]: [Matrices<T>; 3],
    adds: bool,
    isa: Isa,
) {
    let mut sums = [[T::ZERO; WIDTH]; 4];
    for p in 0..TILE_DEPTH {
        for (tile, sums) in sums.iter_mut().enumerate() {
            let p = tile * TILE_DEPTH + p;
            // SAFETY: as for `Method::run`: a row of `b` is contiguous.
            let (a, b) = unsafe { (a.at(0, p).read(), b.at(p, 0).cast::<[T; WIDTH]>().read()) };
            for lane in 0..WIDTH {
                sums[lane] = sums[lane].plus_product(a, b[lane], isa);
            }
        }
    }
    // SAFETY: as for `Method::run`: a row of `out` is contiguous, and ours.
    let out = unsafe { &mut *out.first.cast::<[T; WIDTH]>() };
    for (tile, sums) in sums.into_iter().enumerate() {
        for lane in 0..WIDTH {
            out[lane] = if adds || tile > 0 { sums[lane].plus(out[lane]) } else { sums[lane] };
        }
    }
}
