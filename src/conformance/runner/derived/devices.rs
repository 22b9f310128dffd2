//! Calls on each device that the library lists.

use super::{Case, Control, Source};
use crate::conformance::model::{Call, Placement, Value};

/// A result must follow its arguments, or else go where `device` says.
pub(super) fn each(source: &Source) -> Vec<Case> {
    let (spec, count) = (source.cx.spec, source.cx.profile.listed_devices.len());
    let takes_device = spec.has_option("device");
    let mut cases = Vec::new();
    // A shortcut for an empty result is apt to forget the device.
    let models = source.some(12, |call| takes_device || !call.arrays().is_empty());
    let emptied = models.iter().take(3).filter(|call| call.ndim() > 0).map(|call| {
        call.map_arrays(
            |_, x| if x.ndim() == call.ndim() { x.narrowed(0, 0..0) } else { x.clone() },
        )
    });
    for model in models.iter().copied().cloned().chain(emptied) {
        for result in 0..count {
            let mut place = |call: &Call, arguments| {
                let call =
                    Call { placement: Some(Placement { arguments, result }), ..call.clone() };
                let home = Call { placement: None, ..call.clone() };
                cases.push(Case { call, control: Control::All(vec![home]) });
            };
            place(&model, result);
            let moved = match spec.position("device") {
                Some(_) => model.clone(),
                None if takes_device => model.without("device").kw("device", Value::Device),
                None => continue,
            };
            if count > 1 && !model.arrays().is_empty() && model.flag("copy") != Some(false) {
                place(&moved, (result + 1) % count);
            }
        }
    }
    cases
}
