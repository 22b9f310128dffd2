//! A step of QR iteration: each pair of shifts makes a bulge, which is chased down the diagonal.

use std::ops::Range;

use super::Schur;
use crate::backend::cpu::linalg::field::{C64, Field};
use crate::backend::cpu::linalg::spectral::dense::{Dense, peak};
use crate::backend::cpu::linalg::stack::{Failure, Workspace};
use crate::simd::Isa;

impl<T: Field> Schur<T> {
    /// The shifts of a real matrix are real or conjugate.
    pub(super) fn sweep(&mut self, active: Range<usize>, shifts: [C64; 2]) {
        let (extent, rows) = (self.extent(&active), 0..self.z.rows);
        let steps = active.start..active.end - 1;
        let record = Record { q: &mut self.z, first: 0, rows: &|_| rows.clone() };
        chase(&mut self.t, &active, shifts, steps, extent, record);
    }

    /// Moves a chain of bulges a window at a time, so that the rest is updated by matrix products.
    pub(super) fn sweep_together(
        &mut self,
        active: Range<usize>,
        shifts: &[[C64; 2]],
        workspace: &Workspace,
    ) -> Result<(), Failure> {
        const SPACING: usize = 3;
        let (chain, last) = (SPACING * (shifts.len() - 1), active.end - 1);
        let advance = chain + SPACING;
        for lead in (active.start..last + chain).step_by(advance) {
            let behind = |place: usize, lag| place.saturating_sub(lag).clamp(active.start, last);
            let window = behind(lead, chain)..active.end.min(lead + advance + 2);
            let (first, order) = (window.start, window.len());
            let mut q = Dense::identity(order)?;
            for (bulge, &shifts) in shifts.iter().enumerate() {
                let lag = SPACING * bulge;
                let steps = behind(lead, lag)..behind(lead + advance, lag);
                // The other rows of `q` are still zero in the columns that a step changes.
                let top = steps.start - first;
                let rows = |column: usize| top..order.min(column + 3 + lag);
                let record = Record { q: &mut q, first, rows: &rows };
                chase(&mut self.t, &active, shifts, steps, window.clone(), record);
            }
            self.apply_outside(&q, window, self.extent(&active), workspace)?;
        }
        Ok(())
    }
}

/// Where the reflections of a chase are multiplied together.
struct Record<'a, T> {
    q: &'a mut Dense<T>,
    /// The column of `t` that is the first of `q`.
    first: usize,
    /// The rows to update, for a reflection that starts at this column of `q`.
    rows: &'a dyn Fn(usize) -> Range<usize>,
}

/// Takes one bulge through some `steps`, updating `t` within the `extent`.
fn chase<T: Field>(
    t: &mut Dense<T>,
    active: &Range<usize>,
    shifts: [C64; 2],
    steps: Range<usize>,
    extent: Range<usize>,
    mut record: Record<'_, T>,
) {
    Isa::current().without_avx512().run(
        #[inline(always)]
        |_| {
            for k in steps {
                let reach = extent.start..active.end.min(k + 4);
                if k == active.start {
                    if let Some((reflection, _)) = Reflection::onto_axis(first_column(t, k, shifts))
                    {
                        reflection.apply(t, k, reach, extent.end, &mut record);
                    }
                } else if k + 2 < active.end {
                    step::<T, 3>(t, k, reach, extent.end, &mut record);
                } else {
                    step::<T, 2>(t, k, reach, extent.end, &mut record);
                }
            }
        },
    );
}

#[inline(always)]
fn step<T: Field, const N: usize>(
    t: &mut Dense<T>,
    k: usize,
    rows: Range<usize>,
    right: usize,
    record: &mut Record<'_, T>,
) {
    let bulge =
        t.column_mut(k - 1)[k..].first_chunk_mut::<N>().expect("the bulge is in the matrix");
    if let Some((reflection, head)) = Reflection::onto_axis(*bulge) {
        *bulge = [T::of(0.0); N];
        bulge[0] = head;
        reflection.apply(t, k, rows, right, record);
    }
}

/// The direction of the first column of `(t - shifts[0]) (t - shifts[1])`, for the block at `k`.
fn first_column<T: Field>(t: &Dense<T>, k: usize, shifts: [C64; 2]) -> [T; 3] {
    let at = |i, j| t[(k + i, k + j)].complex();
    let [first, second] = shifts.map(|shift| at(0, 0) - shift);
    let scale = (second.rough_magnitude() + at(1, 0).rough_magnitude()).max(f64::MIN_POSITIVE);
    let below = at(1, 0) / scale;
    let head = first * (second / scale) + below * at(0, 1);
    [head, below * (first + (at(1, 1) - shifts[1])), below * at(2, 1)].map(T::of_complex)
}

/// `I - factor v vᴴ`, where `v` starts with 1.
struct Reflection<T, const N: usize> {
    v: [T; N],
    factor: f64,
    /// `2 - factor`, with all its digits. Near convergence a reflection only changes a sign, and
    /// the rounding of `factor` would add up over the many sweeps that a defective matrix takes.
    deficit: f64,
}

impl<T: Field, const N: usize> Reflection<T, N> {
    /// The one that leaves `x` with only a first element, and that element. None if `x` is so already.
    #[inline(always)]
    fn onto_axis(mut x: [T; N]) -> Option<(Self, T)> {
        if x[1..].iter().all(|&x| x == T::of(0.0)) {
            return None;
        }
        let squares = |x: &[T; N]| x.iter().map(|x| x.squared_magnitude()).sum::<f64>();
        let mut scale = 1.0;
        if squares(&x) < 1e-280 {
            scale = peak(&x);
            x = x.map(|x| x.divided_by(scale));
        }
        let length = squares(&x).sqrt();
        let phase = if T::IS_REAL { T::of(x[0].real_part().signum()) } else { x[0].phase() };
        let sum = length + (x[0] * phase.conjugate()).real_part();
        let mut v = x.map(|x| (x * phase.conjugate()).divided_by(sum));
        v[0] = T::of(1.0);
        let tail = v[1..].iter().map(|x| x.squared_magnitude()).sum::<f64>();
        let factor = 2.0 / (1.0 + tail);
        Some((Reflection { v, factor, deficit: factor * tail }, phase.times(-length * scale)))
    }

    /// A similarity at `k`, in some `rows` of `t` and in its columns up to `right`.
    #[inline(always)]
    fn apply(
        &self,
        t: &mut Dense<T>,
        k: usize,
        rows: Range<usize>,
        right: usize,
        record: &mut Record<'_, T>,
    ) {
        let conjugate = self.v.map(T::conjugate);
        for column in t.columns_mut(k..right) {
            let x = column[k..].first_chunk_mut::<N>().expect("the rows are in the matrix");
            *x = self.reflect(*x, conjugate, self.v);
        }
        self.apply_right(t.strip(rows, k));
        let column = k - record.first;
        self.apply_right(record.q.strip((record.rows)(column), column));
    }

    #[inline(always)]
    fn apply_right(&self, columns: [&mut [T]; N]) {
        let (len, conjugate) = (columns[0].len(), self.v.map(T::conjugate));
        let mut columns = columns.map(|column| &mut column[..len]);
        for i in 0..len {
            let row = self.reflect(std::array::from_fn(|j| columns[j][i]), self.v, conjugate);
            columns.iter_mut().zip(row).for_each(|(column, x)| column[i] = x);
        }
    }

    #[inline(always)]
    fn reflect(&self, mut x: [T; N], into: [T; N], out_of: [T; N]) -> [T; N] {
        let tail = (2..N).fold(into[1] * x[1], |sum, j| sum + into[j] * x[j]);
        let overlap = (x[0] + tail).times(self.factor);
        x[0] = x[0].times(self.deficit) - tail.times(self.factor) - x[0];
        (1..N).for_each(|j| x[j] -= out_of[j] * overlap);
        x
    }
}
