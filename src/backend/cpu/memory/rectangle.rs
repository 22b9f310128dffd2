//! Copying a rectangle of elements between any two layouts.
#![allow(unsafe_code)]

use std::ops::Range;

use crate::backend::cpu::memory::bytes;
use crate::simd::Isa;
use crate::storage::memory::CACHE_LINE;

/// The place of a rectangle in memory.
#[derive(Clone, Copy)]
pub(crate) struct Grid {
    pub first: *mut u8,
    /// From row to row and from column to column, in bytes.
    pub strides: [isize; 2],
}

impl Grid {
    #[inline(always)]
    pub(crate) fn at(self, row: usize, column: usize) -> Grid {
        let offset = row as isize * self.strides[0] + column as isize * self.strides[1];
        Grid { first: self.first.wrapping_offset(offset), ..self }
    }

    fn transposed(self) -> Grid {
        Grid { strides: [self.strides[1], self.strides[0]], ..self }
    }
}

/// Rows of fewer elements are cheaper to copy column by column.
const SHORT_ROW: usize = 8;
/// For these, a call of the C library's copy takes longer than the copying.
const MEDIUM_ROW_BYTES: Range<usize> = CACHE_LINE..1024;

/// # Safety
/// Both grids must reach `rows` by `columns` elements of `size` bytes, and not overlap.
pub(crate) unsafe fn copy(
    isa: Isa,
    size: usize,
    from: Grid,
    to: Grid,
    [rows, columns]: [usize; 2],
) {
    let copy = match size {
        1 => copy_as::<u8>,
        2 => copy_as::<u16>,
        4 => copy_as::<u32>,
        8 => copy_as::<u64>,
        _ => copy_as::<u128>,
    };
    let repeats_a_column = from.strides == [size as isize, 0]
        && to.strides == [columns * size, size].map(|n| n as isize);
    // SAFETY: transposing both sides names the same pairs of elements.
    unsafe {
        if repeats_a_column && spread(size, from.first, to.first, rows, columns) {
            return;
        }
        if columns < SHORT_ROW && rows > columns {
            copy(isa, from.transposed(), to.transposed(), columns, rows);
        } else {
            copy(isa, from, to, rows, columns);
        }
    }
}

/// Writes each of `len` adjacent elements `count` times over, if that is few. Says whether it did.
///
/// # Safety
/// `to` must have room for them, apart from `from`.
unsafe fn spread(size: usize, from: *const u8, to: *mut u8, len: usize, count: usize) -> bool {
    unsafe fn fixed<T: Copy, const N: usize>(from: *const u8, to: *mut u8, len: usize) {
        let (from, to) = (from.cast::<T>(), to.cast::<[T; N]>());
        // SAFETY: `i` is below `len`.
        (0..len)
            .for_each(|i| unsafe { to.add(i).write_unaligned([from.add(i).read_unaligned(); N]) });
    }
    fn of<T: Copy>(count: usize) -> Option<unsafe fn(*const u8, *mut u8, usize)> {
        Some(match count {
            2 => fixed::<T, 2>,
            3 => fixed::<T, 3>,
            4 => fixed::<T, 4>,
            8 => fixed::<T, 8>,
            _ => return None,
        })
    }
    let fixed = match size {
        1 => of::<u8>(count),
        2 => of::<u16>(count),
        4 => of::<u32>(count),
        8 => of::<u64>(count),
        _ => None,
    };
    // SAFETY: passed on.
    fixed.map(|fixed| unsafe { fixed(from, to, len) }).is_some()
}

/// # Safety
/// As for [`copy`].
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables, unused_mut))]
unsafe fn copy_as<T: Copy>(isa: Isa, from: Grid, to: Grid, rows: usize, columns: usize) {
    let size = size_of::<T>() as isize;
    let mut done = [0, 0];
    #[cfg(target_arch = "x86_64")]
    if from.strides[0] == size
        && to.strides[1] == size
        && !(0..=4 * size).contains(&from.strides[1])
        && isa.has_fma()
    {
        // SAFETY: levels with FMA have AVX2, and the strides are those that it needs.
        done = unsafe { transpose::whole_squares::<T>(from, to, rows, columns) };
    }
    isa.run(
        #[inline(always)]
        |_| {
            let bytes = columns * size_of::<T>();
            if [from.strides[1], to.strides[1]] == [size; 2] && MEDIUM_ROW_BYTES.contains(&bytes) {
                for row in 0..rows {
                    // SAFETY: each is one row of adjacent elements.
                    unsafe { copy_lines(from.at(row, 0).first, to.at(row, 0).first, bytes) };
                }
                return;
            }
            for row in 0..rows {
                let column = if row < done[0] { done[1] } else { 0 };
                // SAFETY: this is the rest of one row.
                unsafe {
                    copy_row::<T>(from.at(row, column), to.at(row, column), columns - column)
                };
            }
        },
    );
}

/// # Safety
/// Both must reach so many bytes, at least a line, and lie apart.
#[inline(always)]
unsafe fn copy_lines(from: *const u8, to: *mut u8, bytes: usize) {
    let (mut done, last) = (0, bytes - CACHE_LINE);
    while done < bytes {
        // The last line may overlap the one before, which also keeps this from becoming a call.
        let at = done.min(last);
        // SAFETY: the line is within the bytes.
        unsafe { to.add(at).copy_from_nonoverlapping(from.add(at), CACHE_LINE) };
        done += CACHE_LINE;
    }
}

/// # Safety
/// As for [`copy`], with one row.
#[inline(always)]
unsafe fn copy_row<T: Copy>(from: Grid, to: Grid, len: usize) {
    #[inline(always)]
    unsafe fn strided<T: Copy>(from: Grid, from_step: isize, to: Grid, to_step: isize, len: usize) {
        for i in 0..len as isize {
            // SAFETY: `i` is within the row.
            unsafe {
                let element = from.first.offset(i * from_step).cast::<T>().read_unaligned();
                to.first.offset(i * to_step).cast::<T>().write_unaligned(element);
            }
        }
    }
    let size = size_of::<T>() as isize;
    // SAFETY: each arm copies the row with its true strides. As constants, they let it vectorise.
    unsafe {
        match (from.strides[1], to.strides[1] == size) {
            (step, false) => strided::<T>(from, step, to, to.strides[1], len),
            (step, _) if step == size => bytes::copy(from.first, to.first, len * size_of::<T>()),
            (0, _) if len > 0 => {
                let element = from.first.cast::<T>().read_unaligned();
                (0..len).for_each(|i| to.first.cast::<T>().add(i).write_unaligned(element));
            }
            (step, _) if step == -size => strided::<T>(from, -size, to, size, len),
            (step, _) if step == 2 * size => strided::<T>(from, 2 * size, to, size, len),
            (step, _) if step == 3 * size => strided::<T>(from, 3 * size, to, size, len),
            (step, _) if step == 4 * size => strided::<T>(from, 4 * size, to, size, len),
            (step, _) => strided::<T>(from, step, to, size, len),
        }
    }
}

#[cfg(target_arch = "x86_64")]
mod transpose {
    use std::arch::x86_64::*;
    use std::array;

    use super::Grid;

    /// Copies as many whole squares as fit, and returns the rows and columns that they cover.
    ///
    /// # Safety
    /// As for [`super::copy`]; the columns of `from` and the rows of `to` must be adjacent elements.
    #[target_feature(enable = "avx2")]
    pub(crate) unsafe fn whole_squares<T>(
        from: Grid,
        to: Grid,
        rows: usize,
        columns: usize,
    ) -> [usize; 2] {
        // SAFETY: passed on. A square's side is one 16-byte lane of elements.
        unsafe {
            match size_of::<T>() {
                1 => squares::<16>(from, to, rows, columns, |a, b| {
                    [_mm256_unpacklo_epi8(a, b), _mm256_unpackhi_epi8(a, b)]
                }),
                2 => squares::<8>(from, to, rows, columns, |a, b| {
                    [_mm256_unpacklo_epi16(a, b), _mm256_unpackhi_epi16(a, b)]
                }),
                4 => squares::<4>(from, to, rows, columns, |a, b| {
                    [_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b)]
                }),
                8 => squares::<2>(from, to, rows, columns, |a, b| {
                    [_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b)]
                }),
                _ => [0, 0],
            }
        }
    }

    /// Each register holds a lane from two squares side by side. Interleaving the first half of the
    /// registers with the second, log2(N) times, transposes both.
    #[inline]
    #[target_feature(enable = "avx2")]
    unsafe fn squares<const N: usize>(
        from: Grid,
        to: Grid,
        rows: usize,
        columns: usize,
        interleave: impl Fn(__m256i, __m256i) -> [__m256i; 2],
    ) -> [usize; 2] {
        let covered = [rows / N * N, columns / (2 * N) * (2 * N)];
        for column in (0..covered[1]).step_by(2 * N) {
            for row in (0..covered[0]).step_by(N) {
                if row % (4 * N) == 0 {
                    for ahead in 4 * N..6 * N {
                        _mm_prefetch::<_MM_HINT_T0>(from.at(row, column + ahead).first.cast());
                    }
                }
                let lane = |offset| from.at(row, column + offset).first.cast();
                // SAFETY: each lane is `N` elements of one column, within the rectangle.
                let mut registers: [__m256i; N] =
                    array::from_fn(|i| unsafe { _mm256_loadu2_m128i(lane(N + i), lane(i)) });
                for _ in 0..N.ilog2() {
                    let previous = registers;
                    for i in 0..N / 2 {
                        [registers[2 * i], registers[2 * i + 1]] =
                            interleave(previous[i], previous[N / 2 + i]);
                    }
                }
                for (i, register) in registers.into_iter().enumerate() {
                    // SAFETY: these are `2 * N` elements of one row, within the rectangle.
                    unsafe { _mm256_storeu_si256(to.at(row + i, column).first.cast(), register) };
                }
            }
        }
        covered
    }
}
