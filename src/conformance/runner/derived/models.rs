//! Keeps, of the calls that passed, one of each kind.

use std::collections::BTreeMap;

use crate::conformance::model::{Call, Form, Layout};
use crate::conformance::runner::outline::outline;

const SMALL_AT_MOST: usize = 300;
const LARGE_AT_LEAST: usize = 50_000;

/// The size to prefer among large calls: past 2¹⁸, and no more costly than that takes.
const LARGE_ENOUGH: usize = 270_000;

#[derive(Default)]
pub(crate) struct Models {
    /// In the order in which their kinds were first seen.
    small: Vec<Call>,
    large: Vec<Call>,
    /// Whether a kind is large, and its outline, to its place.
    places: BTreeMap<(bool, String), usize>,
}

impl Models {
    pub fn offer(&mut self, call: &Call) {
        let (size, arrays) = (call.size(), call.arrays());
        let is_plain = arrays.iter().all(|x| x.layout == Layout::Contiguous && x.size() > 0);
        let is_large = size >= LARGE_AT_LEAST;
        if !is_plain || call.form == Form::Overwriting || size > SMALL_AT_MOST && !is_large {
            return;
        }
        let is_square = arrays.iter().any(|x| matches!(x.shape(), [.., a, b] if a == b && *a > 1));
        let arguments = outline(call, |x| format!("{} {}", x.dtype(), x.ndim()));
        let kind = format!("{:?} {arguments} {}", call.form, is_square && !is_large);
        let kept = if is_large { &mut self.large } else { &mut self.small };
        let place = *self.places.entry((is_large, kind)).or_insert(kept.len());
        match kept.get_mut(place) {
            None => kept.push(call.clone()),
            Some(old) if awkwardness(call) < awkwardness(old) => *old = call.clone(),
            Some(_) => {}
        }
    }

    /// At most `most` of those that suit. Each form and set of keywords comes before any repeats.
    pub fn small(&self, most: usize, suits: impl Fn(&Call) -> bool) -> Vec<&Call> {
        let mut families: BTreeMap<String, Vec<&Call>> = BTreeMap::new();
        for call in self.small.iter().filter(|call| suits(call)) {
            let names =
                Vec::from_iter(call.named().map(|(name, x)| (name, std::mem::discriminant(x))));
            let ranks = (call.ndim().min(2), call.arrays().len());
            families.entry(format!("{:?} {names:?} {ranks:?}", call.form)).or_default().push(call);
        }
        // Bit reversal takes the first of a list, then the middle, and then the quarters.
        let scattered = |place: usize| place.reverse_bits();
        let mut ranked = Vec::new();
        for (family, calls) in families.into_values().enumerate() {
            let mut order = Vec::from_iter(0..calls.len());
            order.sort_by_key(|&place| scattered(place));
            let turns = order.into_iter().enumerate();
            ranked.extend(turns.map(|(turn, place)| ((turn, scattered(family)), calls[place])));
        }
        ranked.sort_by_key(|(rank, _)| *rank);
        ranked.into_iter().take(most).map(|(_, call)| call).collect()
    }

    pub fn large(&self) -> &[Call] {
        &self.large
    }
}

/// Lower for a call that shows more: one with no axis of length 1, of a size that fills vectors.
fn awkwardness(call: &Call) -> (usize, usize) {
    let size = call.size();
    if size >= LARGE_AT_LEAST {
        return (usize::from(size < LARGE_ENOUGH), size.abs_diff(LARGE_ENOUGH));
    }
    let lengths = call.arrays().into_iter().flat_map(|x| x.shape());
    (lengths.filter(|&&length| length == 1).count(), 16usize.saturating_sub(size))
}
