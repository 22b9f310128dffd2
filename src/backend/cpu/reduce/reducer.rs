//! What each kind of reduction supplies.
#![allow(unsafe_code)]

use crate::dtype::Element;
use crate::simd::Isa;

/// Rows are combined this many at a time before they meet the running state.
pub(super) const ROW_GROUP: usize = 8;

/// The running state of a reduction. Every method that loops use must be `#[inline(always)]`.
pub(super) trait Reducer: Copy + Send + Sync {
    type In: Element;
    type Out: Element;
    const EMPTY: Self;
    /// Whether `index` is used, so that the reduced axes must be taken in row-major order.
    const USES_INDEX: bool = false;
    /// Whether groups of four and two rows repay loops of their own.
    const MERGES_SLOWLY: bool = false;
    /// Whether `fold` spends its time converting `f32` to `f64`.
    const WIDENS_F32: bool = false;

    /// The state of the single element that is number `index` of those reduced.
    fn of(element: Self::In, index: usize) -> Self;

    fn merge(self, later: Self) -> Self;

    /// The state of 2, 4 or 8 elements.
    #[inline(always)]
    fn of_group<const N: usize>(elements: [Self::In; N], index: usize) -> Self {
        let mut state = Self::of(elements[0], index);
        for (place, &element) in elements.iter().enumerate().skip(1) {
            state = state.merge(Self::of(element, index + place));
        }
        state
    }

    /// Takes in up to [`RUN_BYTES`](super::plan::RUN_BYTES) of elements, and at least one.
    #[inline(always)]
    fn fold(mut self, _: Isa, elements: &[Self::In], index: usize) -> Self {
        for (place, &element) in elements.iter().enumerate() {
            self = self.merge(Self::of(element, index + place));
        }
        self
    }

    /// Takes each column into its state.
    #[inline(always)]
    fn fold_rows(states: &mut [Self], rows: Rows<'_, Self::In>) {
        let mut done = fold_groups::<Self, ROW_GROUP>(states, rows, 0);
        if Self::MERGES_SLOWLY {
            done = fold_groups::<Self, 4>(states, rows, done);
            done = fold_groups::<Self, 2>(states, rows, done);
        }
        for row in done..rows.count {
            for (state, &element) in states.iter_mut().zip(&rows.elements[row * rows.pitch..]) {
                *state = state.merge(Self::of(element, rows.index + row));
            }
        }
    }

    /// Whether no further element can change the result.
    fn is_settled(self) -> bool {
        false
    }

    /// `divisor` turns a sum into a mean, and a sum of squares into a variance.
    fn finish(self, divisor: f64) -> Self::Out;
}

/// Merges the upper half of `LANES` lanes into the lower, again and again, until `LEFT` remain.
#[inline(always)]
pub(super) fn halve_lanes<const LANES: usize, const LEFT: usize>(
    mut merge: impl FnMut(usize, usize),
) {
    let mut half = LANES / 2;
    while half >= LEFT {
        for lane in 0..half {
            merge(lane, half + lane);
        }
        half /= 2;
    }
}

/// Rows with one element for each of several outputs.
#[derive(Clone, Copy)]
pub(super) struct Rows<'a, T> {
    pub elements: &'a [T],
    pub count: usize,
    pub pitch: usize,
    /// The number of the first row among those reduced.
    pub index: usize,
}

/// Takes in whole groups of `N` rows from row `first` on, and returns the first row that is left.
#[inline(always)]
fn fold_groups<R: Reducer, const N: usize>(
    states: &mut [R],
    Rows { elements, count, pitch, index }: Rows<'_, R::In>,
    mut first: usize,
) -> usize {
    assert!(elements.len() >= (count - 1) * pitch + states.len());
    while first + N <= count {
        for (column, state) in states.iter_mut().enumerate() {
            let mut group = [R::In::default(); N];
            for (place, element) in group.iter_mut().enumerate() {
                // SAFETY: within the length asserted above.
                *element = unsafe { *elements.get_unchecked((first + place) * pitch + column) };
            }
            *state = state.merge(R::of_group(group, index + first));
        }
        first += N;
    }
    first
}
