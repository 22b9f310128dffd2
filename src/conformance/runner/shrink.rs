//! Makes a failing call smaller, one step at a time.

use std::ops::Range;

use crate::conformance::model::{CYCLE, Call, HostArray, Layout, Pattern, SMALL};

/// Enough attempts to find the few elements that matter among a million.
pub(crate) const THOROUGH: usize = 4000;

/// An array of so few elements is short to write, whatever they are.
const FEW: usize = 16;

/// What may be done to a call, beside cutting its arrays and making them contiguous.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Elements {
    MayChange,
    MustStay,
}

/// How many attempts a test of these arrays counts as.
pub(crate) fn cost<'a>(arrays: impl IntoIterator<Item = &'a HostArray>) -> usize {
    1 + arrays.into_iter().map(HostArray::size).sum::<usize>() / 50_000
}

/// The smallest call found that still fails, with its failure.
///
/// At most `attempts` small calls are tried, and fewer large ones.
pub(crate) fn minimise<F>(
    call: Call,
    failure: F,
    attempts: usize,
    elements: Elements,
    mut fails: impl FnMut(&Call) -> Option<F>,
) -> (Call, F) {
    let mut shortest = (text_length(&call), call.clone(), failure);
    let mut still_fails = |call: &Call| {
        let Some(failure) = fails(call) else { return false };
        // Part of a long array may take far more to write down than the whole.
        let length = if elements == Elements::MayChange { text_length(call) } else { 0 };
        if length <= shortest.0 {
            shortest = (length, call.clone(), failure);
        }
        true
    };
    let mut shrinker = Shrinker { call, attempts, still_fails: &mut still_fails };
    while shrinker.round(elements) == Some(true) {}
    (shortest.1, shortest.2)
}

fn text_length(call: &Call) -> usize {
    call.arrays().into_iter().map(|x| values_to_write(x).max(2 * FEW)).sum()
}

fn values_to_write(x: &HostArray) -> usize {
    Pattern::of(x).map_or(x.size(), |pattern| pattern.len())
}

/// Its methods give `None` once the attempts have run out.
struct Shrinker<'a> {
    call: Call,
    attempts: usize,
    still_fails: &'a mut dyn FnMut(&Call) -> bool,
}

impl Shrinker<'_> {
    /// Tries every kind of step, from those that gain most. Says whether any was taken.
    fn round(&mut self, elements: Elements) -> Option<bool> {
        let (before, count) = (self.call.clone(), self.call.arrays().len());
        let changeable = if elements == Elements::MayChange { 0..count } else { 0..0 };
        self.cut_axes(2)?;
        for place in 0..count {
            self.attempt(self.call.map_array(place, |x| x.laid_out(Layout::Contiguous)))?;
        }
        changeable.clone().try_for_each(|place| self.repeat_few(place))?;
        self.cut_axes(usize::MAX)?;
        changeable.into_iter().try_for_each(|place| self.make_plain(place))?;
        Some(self.call != before)
    }

    /// Says whether the candidate fails, and then moves to it.
    fn attempt(&mut self, candidate: Call) -> Option<bool> {
        if candidate == self.call {
            return Some(true);
        }
        self.attempts = self.attempts.checked_sub(cost(candidate.arrays()))?;
        let fails = (self.still_fails)(&candidate);
        if fails {
            self.call = candidate;
        }
        Some(fails)
    }

    fn attempt_with(&mut self, place: usize, values: HostArray) -> Option<bool> {
        self.attempt(self.call.map_array(place, |x| values.laid_out(x.layout)))
    }

    fn array(&self, place: usize) -> HostArray {
        self.call.arrays()[place].clone()
    }

    /// Cuts each axis together with those that it may have to match: first the ones that it would
    /// broadcast with, and then all of its length, as in a product.
    fn cut_axes(&mut self, most_parts: usize) -> Option<()> {
        let mut tried = Vec::new();
        for is_broadcast in [true, false] {
            for (own, _) in lengths(&self.call) {
                let all = lengths(&self.call);
                let length = all.iter().find(|(axis, _)| *axis == own)?.1;
                let matches = |(axis, other): &&(AxisOf, usize)| {
                    *other == length && (!is_broadcast || axis.from_end == own.from_end)
                };
                let axes = Vec::from_iter(all.iter().filter(matches).map(|(axis, _)| *axis));
                if !tried.contains(&axes) {
                    self.cut(&axes, length, most_parts)?;
                    tried.push(axes);
                }
            }
        }
        Some(())
    }

    /// Takes out halves, then quarters, and so on. Of many parts it tries only the first and last.
    fn cut(&mut self, axes: &[AxisOf], mut length: usize, most_parts: usize) -> Option<()> {
        let mut width = length.div_ceil(2);
        while length > 1 && length.div_ceil(width) <= most_parts {
            let parts = length.div_ceil(width);
            let is_tried = |part: &usize| {
                parts <= if length > SMALL { 4 } else { FEW } || [0, parts - 1].contains(part)
            };
            let before = length;
            for part in (0..parts).rev().filter(is_tried) {
                let start = (part * width).min(length - width);
                if self.attempt(without(&self.call, axes, start..start + width))? {
                    length -= width;
                    break;
                }
            }
            width = match length < before {
                true => width.min(length.div_ceil(2)),
                false if width == 1 => break,
                false => width.div_ceil(2),
            };
        }
        Some(())
    }

    /// Makes a long array short to write, as one value or a cycle.
    fn repeat_few(&mut self, place: usize) -> Option<()> {
        let x = self.array(place);
        if x.size() <= FEW {
            return Some(());
        }
        let ends = [0, x.size() - 1].map(|at| x.gather(&[1], [at]));
        let cycles = [3, 13, CYCLE].into_iter().filter(|&period| 3 * period < x.size());
        let cycles = cycles.map(|period| x.gather(&[period], 0..period));
        let written = values_to_write(&x);
        for few in [HostArray::vector(x.dtype(), [1])].into_iter().chain(ends).chain(cycles) {
            if few.size() < written && self.attempt_with(place, few.cycled(x.shape()))? {
                break;
            }
        }
        Some(())
    }

    /// Sets to 1 all that it can, by halving, and then rounds the few elements that must stay.
    fn make_plain(&mut self, place: usize) -> Option<()> {
        let (mut ranges, mut needed) = (Vec::from_iter(Some(0..self.array(place).size())), 0);
        while let Some(range) = ranges.pop().filter(|_| needed <= FEW) {
            let (x, Range { start, end }) = (self.array(place), range.clone());
            if self.attempt_with(place, x.with_all(range, 1))? {
                continue;
            }
            if end - start > 1 {
                ranges.extend([start..start.midpoint(end), start.midpoint(end)..end]);
            } else {
                needed += 1;
                self.attempt_with(place, x.with(start, x.get(start).whole()))?;
            }
        }
        Some(())
    }
}

/// An axis of the array at a place in [`Call::arrays`].
#[derive(Clone, Copy, PartialEq)]
struct AxisOf {
    place: usize,
    from_end: usize,
}

/// Every axis of every array, from the outermost.
fn lengths(call: &Call) -> Vec<(AxisOf, usize)> {
    let arrays = call.arrays().into_iter().enumerate();
    let axes = arrays.flat_map(|(place, x)| {
        let from_ends = (1..=x.ndim()).rev();
        from_ends.map(move |from_end| AxisOf { place, from_end }).zip(x.shape().iter().copied())
    });
    axes.collect()
}

fn without(call: &Call, axes: &[AxisOf], gap: Range<usize>) -> Call {
    let cut = |x: HostArray, &AxisOf { from_end, .. }: &AxisOf| {
        let (mut shape, axis) = (x.shape().to_vec(), x.ndim() - from_end);
        let (length, step) = (shape[axis], shape[axis + 1..].iter().product::<usize>());
        shape[axis] -= gap.len();
        let kept = (0..x.size()).filter(|at| !gap.contains(&(at / step % length)));
        x.gather(&shape, kept).laid_out(x.layout)
    };
    call.map_arrays(|place, x| axes.iter().filter(|axis| axis.place == place).fold(x.clone(), cut))
}
