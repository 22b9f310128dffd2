//! Early deflation: solving the last window of a large block shows eigenvalues that have converged
//! although no subdiagonal element is small yet. Its other eigenvalues are good shifts.

use std::ops::Range;

use super::{LARGE, PATIENCE, Schur};
use crate::backend::cpu::linalg::field::{C64, Field};
use crate::backend::cpu::linalg::spectral::dense::{Dense, list, peak};
use crate::backend::cpu::linalg::stack::{Failure, Workspace};

impl<T: Field> Schur<T> {
    pub(super) fn deflate_and_sweep(
        &mut self,
        active: Range<usize>,
        stalls: usize,
        workspace: &mut Workspace,
    ) -> Result<(), Failure> {
        if active.len() < LARGE {
            return self.deflate(&active, active.len(), workspace).map(drop);
        }
        let bulges = (active.len() / 20).clamp(5, 32);
        let width = (3 * bulges * (1 + stalls / 4)).min(active.len() / 2);
        let mut candidates = self.deflate(&active, width, workspace)?;
        let found = width - candidates.len();
        // While deflation alone makes headway, a sweep would be wasted.
        if 6 * found > width {
            return Ok(());
        }
        let active = active.start..active.end - found;
        let mut shifts = list(width, [])?;
        if found == 0 && stalls > 0 && stalls.is_multiple_of(PATIENCE) {
            shifts.extend(
                (0..bulges).map(|bulge| self.corner_shifts(active.end - 2 * bulge, stalls)),
            );
        } else {
            if T::IS_REAL {
                let upper = candidates.iter().filter(|value| value.im > 0.0);
                shifts.extend(upper.map(|value| [*value, value.conj()]));
                candidates.retain(|value| value.im == 0.0);
            }
            candidates.sort_unstable_by(|a, b| a.l1_norm().total_cmp(&b.l1_norm()));
            shifts.extend(candidates.as_chunks::<2>().0);
            shifts.sort_unstable_by(|a, b| a[0].l1_norm().total_cmp(&b[0].l1_norm()));
            shifts.truncate(bulges);
            shifts.reverse();
        }
        self.sweep_together(active, &shifts, workspace)
    }

    /// Splits off what has converged in the last `width` rows, and returns the other eigenvalues.
    fn deflate(
        &mut self,
        active: &Range<usize>,
        width: usize,
        workspace: &mut Workspace,
    ) -> Result<Vec<C64>, Failure> {
        let (top, place) = (active.end - width, active.end - width..active.end);
        let link = if top > active.start { self.t[(top, top - 1)] } else { T::of(0.0) };
        let t = Dense::copy_of(self.t.view().get(place.clone(), place.clone()))?;
        let mut window = Schur { t, z: Dense::identity(width)? };
        window.iterate(workspace)?;
        let linked = window.sort_by_link(link.rough_magnitude());
        let values = window.leading_eigenvalues(linked)?;
        if linked == width {
            return Ok(values);
        }
        let link = window.restore_hessenberg(link, linked, workspace)?;
        if top > active.start {
            self.t[(top, top - 1)] = link;
        }
        self.t.view_mut().get_mut(place.clone(), place.clone()).copy_from(window.t.view());
        self.apply_outside(&window.z, place, self.extent(active), workspace)?;
        Ok(values)
    }

    /// The first row of `z` spreads the window's one `link` to the rest over all its rows. Moves the
    /// blocks whose share matters to the top, and returns their total order.
    fn sort_by_link(&mut self, link: f64) -> usize {
        let (mut linked, mut end) = (0, self.t.rows);
        let order_above =
            |schur: &Self, end: usize| 1 + usize::from(end > 1 && schur.starts_pair(end - 2));
        while linked < end {
            let order = order_above(self, end);
            let mut place = end - order;
            let size = match order {
                1 => self.t[(place, place)].rough_magnitude(),
                _ => peak(&self.pair(place).values),
            };
            let share = (place..end).map(|j| self.z[(0, j)].rough_magnitude()).fold(0.0, f64::max);
            if link * share <= f64::EPSILON * if size == 0.0 { link } else { size } {
                end = place;
                continue;
            }
            while place > linked {
                let above = order_above(self, place);
                if !self.exchange(place - above, above, order) {
                    break;
                }
                place -= above;
            }
            linked = place + order;
        }
        linked
    }

    /// Gathers the shares of the first `linked` rows into one link again, and returns it.
    fn restore_hessenberg(
        &mut self,
        link: T,
        linked: usize,
        workspace: &mut Workspace,
    ) -> Result<T, Failure> {
        if linked == 0 {
            return Ok(T::of(0.0));
        }
        let mut bordered = Dense::zeros(linked + 1, linked + 1)?;
        bordered.view_mut().get_mut(1.., 1..).copy_from(self.t.view().get(..linked, ..linked));
        (0..linked).for_each(|i| bordered[(i + 1, 0)] = self.z[(0, i)].conjugate());
        let reduced = Schur::hessenberg(bordered, true, workspace)?;
        self.t.view_mut().get_mut(..linked, ..linked).copy_from(reduced.t.view().get(1.., 1..));
        let q = Dense::copy_of(reduced.z.view().get(1.., 1..))?;
        self.apply_outside(&q, 0..linked, 0..self.t.rows, workspace)?;
        Ok(link * reduced.t[(1, 0)])
    }
}
