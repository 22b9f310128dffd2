//! Calls on stacks of a model's arguments.

use super::{Case, Control, Source};
use crate::DType;
use crate::conformance::model::{Call, HostArray, Layout, Scalar, Traits, power_of_two};
use crate::conformance::runner::judge::is_ordinary;

/// The lengths of the axes that are added, from the innermost.
const BATCH: [usize; 7] = [2, 3, 1, 2, 1, 2, 2];

/// Five to eight axes.
pub(super) fn added_axes(source: &Source) -> Vec<Case> {
    let models = source
        .some(if source.cx.spec.chapter == "elementwise" { 3 } else { 18 }, |call| {
            (1..5).contains(&call.ndim()) && call.size() <= 64
        });
    let mut cases = Vec::new();
    for (model, lesser) in models.into_iter().zip((5..8).cycle()) {
        for ndim in [8, lesser] {
            let batch = Vec::from_iter(BATCH[..ndim - model.ndim()].iter().rev().copied());
            let call = stacked(model, &batch, |x, member| {
                // Both changes keep a matrix Hermitian and definite.
                let backwards = (0..x.size()).rev();
                let x = if member % 2 == 0 { x.clone() } else { x.gather(x.shape(), backwards) };
                // A tiny value would become subnormal, which a library may flush.
                let exponent = if is_ordinary(&x) { -(member as i32 % 5) } else { 0 };
                scaled(&x, |_| power_of_two(exponent))
            });
            cases.push(Case::alone(call.clone()));
            cases.push(Case::beside_plain(call.map_arrays(|_, x| x.laid_out(Layout::Rotated))));
        }
    }
    cases
}

/// Members that differ by more than the precision, and by more than the root of the range. A
/// tolerance or a scaling that is taken from the whole batch then loses the small ones.
pub(super) fn scales(source: &Source) -> Vec<Case> {
    let exponents = match source.cx.dtype.part() {
        DType::Float32 => [14, 40],
        DType::Float64 => [30, 300],
        _ => return Vec::new(),
    };
    let is_ordinary = |call: &Call| call.ndim() > 0 && call.arrays().into_iter().all(is_ordinary);
    let mut cases = Vec::new();
    let most = if source.cx.spec.chapter == "elementwise" { 2 } else { 18 };
    for model in source.some(most, is_ordinary) {
        for exponent in exponents {
            let factor = |member: usize| power_of_two([-exponent, exponent, 0][member % 3]);
            let at = |member| stacked(model, &[1], |x, _| scaled(x, |_| factor(member)));
            let control = || Control::All(vec![at(0), at(1)]);
            let along_first = stacked(model, &[3], |x, member| scaled(x, |_| factor(member)));
            cases.push(Case { call: along_first, control: control() });
            let Some(&columns) = model.arrays()[0].shape().last() else { continue };
            if model.ndim() > 1 && !model.function.contains("linalg") {
                let along_last = model.map_array(0, |x| scaled(x, |at| factor(at % columns)));
                let at = |member| model.map_array(0, |x| scaled(x, |_| factor(member)));
                cases.push(Case { call: along_last, control: Control::All(vec![at(0), at(1)]) });
            }
        }
    }
    cases
}

/// The call with `batch` before the axes of each array that has most. `member` makes the array for
/// each place of the batch.
fn stacked(call: &Call, batch: &[usize], member: impl Fn(&HostArray, usize) -> HostArray) -> Call {
    call.map_arrays(|_, x| {
        if x.ndim() < call.ndim() {
            return x.clone();
        }
        let members = (0..batch.iter().product()).map(|place| member(x, place).bytes().to_vec());
        HostArray::from_bytes(x.dtype(), &[batch, x.shape()].concat(), members.flatten().collect())
            .expect("members of the same shape")
    })
}

/// Each floating element times the factor for its position.
fn scaled(x: &HostArray, factor: impl Fn(usize) -> f64) -> HostArray {
    let scale = |(at, x): (usize, Scalar)| x.map_parts(|part| part * factor(at));
    HostArray::new(x.dtype(), x.shape(), x.iter().enumerate().map(scale))
}
