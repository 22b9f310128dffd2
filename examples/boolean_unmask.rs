//! The inverse of selecting with masks: a function with any number of inputs, of any dtype.

use xparray::{self as xp, Array, Element, Error, ErrorKind, array, s};

/// Rebuilds an array from masks and the values that each selected. Where masks overlap, the first wins.
fn boolean_unmask<T: Element>(parts: &[(Array<bool>, Array<T>)]) -> xp::Result<Array<T>> {
    let refuse = |kind, why: &str| Err(Error::new(kind, format!("boolean_unmask: {why}")));
    let Some((first, _)) = parts.first() else { return refuse(ErrorKind::Value, "no masks") };
    let mut whole = xp::zeros::<T>(first.shape(), ..)?;
    let mut covered = first.clone();
    for (mask, values) in parts.iter().rev() {
        let selected = xp::count_nonzero(mask, ..)?.item()? as usize;
        if mask.shape() != first.shape() {
            return refuse(ErrorKind::Shape, "the masks differ in shape");
        }
        if values.shape() != [selected] {
            let shape = values.shape();
            return refuse(
                ErrorKind::Shape,
                &format!("a mask selects {selected}, but its values have shape {shape:?}"),
            );
        }
        whole.set(s![mask], values)?;
        covered |= mask;
    }
    if !xp::all(&covered, ..)?.item()? {
        let position = xp::argmin(covered.astype::<u8>()?, ..)?;
        return refuse(ErrorKind::Value, &format!("no mask covers position {position}"));
    }
    Ok(whole)
}

fn main() -> xp::Result<()> {
    let (odd, even) = (array![true, false, true], array![false, true, false]);
    println!("{}", boolean_unmask(&[(odd, array![1, 3]), (even, array![2])])?);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use xp::conformance::kit::proptest::{collection::vec, prelude::*};
    use xp::conformance::kit::{self, Check, Fill, Tolerance};

    type Parts<T> = Vec<(Array<bool>, Array<T>)>;

    /// Three masks from the bits of `owners`, each with its count of values and `surplus` more.
    fn check<T: Element>(
        owners: impl Strategy<Value = Vec<u8>> + 'static,
        surplus: usize,
    ) -> Check<'static, Parts<T>, Array<T>> {
        let parts = owners.prop_flat_map(move |owners| {
            let part = |bit: u8| {
                let mask: Vec<bool> = owners.iter().map(|owner| owner >> bit & 1 == 1).collect();
                let count = mask.iter().filter(|&&set| set).count() + surplus;
                (Just(Array::from(mask)), kit::arrays(Just([count]), Fill::Awkward))
            };
            Vec::from_iter((0..3).map(part))
        });
        Check::new(parts, |parts| boolean_unmask(parts)).cases(64)
    }

    fn reference<T: Element>(parts: &Parts<T>) -> xp::Result<Array<T>> {
        let mut whole = vec![None; parts[0].0.size()];
        for (mask, values) in parts {
            let places = whole.iter_mut().zip(mask.iter()?).filter(|(_, set)| *set);
            for ((place, _), value) in places.zip(values.iter()?) {
                place.get_or_insert(value);
            }
        }
        Ok(whole.into_iter().flatten().collect())
    }

    #[test]
    fn matches_its_reference() {
        let covering = || vec(1..8u8, 0..200);
        check::<bool>(covering(), 0).reference(Tolerance::Exact, reference);
        check::<i64>(covering(), 0).reference(Tolerance::Exact, reference);
        check::<f32>(covering(), 0).reference(Tolerance::Exact, reference);
        check::<u8>(covering(), 0).consistency(Tolerance::Exact);
    }

    #[test]
    fn gaps_and_wrong_lengths_are_refused() {
        let with_a_gap =
            vec(0..8u8, 0..50).prop_map(|owners| [owners, vec![0]].concat()).prop_shuffle();
        check::<f32>(with_a_gap, 0).rejection(ErrorKind::Value);
        check::<f32>(vec(1..8u8, 0..50), 1).rejection(ErrorKind::Shape);
    }
}
