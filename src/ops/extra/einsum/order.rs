//! The order in which operands are contracted, two at a time.

use super::subscripts::{Labels, Lengths};

/// Searching every order takes three to the power of the number of operands.
const MOST_FOR_SEARCH: usize = 8;

/// Writing an element of a result takes about as long as this many multiplications in a product.
const COST_OF_AN_ELEMENT: f64 = 16.0;

/// The product of two operands takes the place of the first, and the other's place stays empty.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Step {
    pub places: [usize; 2],
    /// The labels that are still needed afterwards.
    pub kept: Labels,
}

/// The steps that leave the result in the first place.
pub(super) fn steps(inputs: &[Labels], output: Labels, lengths: &Lengths) -> Vec<Step> {
    match inputs.len() {
        ..=MOST_FOR_SEARCH => cheapest(inputs, output, lengths),
        _ => greedy(inputs.iter().copied().enumerate().collect(), output, lengths),
    }
}

/// Finds the best way to contract each group of operands from those of its parts. A group has a
/// bit for each operand.
fn cheapest(inputs: &[Labels], output: Labels, lengths: &Lengths) -> Vec<Step> {
    let all = (1usize << inputs.len()) - 1;
    let within = |group: usize| {
        let members = inputs.iter().enumerate().filter(|(place, _)| group >> place & 1 == 1);
        members.fold(0, |set, (_, labels)| set | labels)
    };
    let kept =
        Vec::from_iter((0..=all).map(|group| within(group) & (output | within(all ^ group))));
    // The cost of each group, and the part of it that is contracted apart from its first operand.
    let mut best = vec![(0.0, 0); all + 1];
    for group in (1..=all).filter(|group| !group.is_power_of_two()) {
        let later = group & (group - 1);
        let parts =
            std::iter::successors(Some(later), |&part| Some((part - 1) & later).filter(|&p| p > 0));
        let costs = parts.map(|part| {
            let products = lengths.size(kept[part] | kept[group ^ part]);
            (best[part].0 + best[group ^ part].0 + products, part)
        });
        let (cost, part) = costs.min_by(|a, b| a.0.total_cmp(&b.0)).expect("a group has a part");
        best[group] = (cost + COST_OF_AN_ELEMENT * lengths.size(kept[group]), part);
    }
    let (mut steps, mut groups) = (Vec::new(), vec![all]);
    while let Some(group) = groups.pop() {
        if let (_, part @ 1..) = best[group] {
            let places = [group, part].map(|group| group.trailing_zeros() as usize);
            steps.push(Step { places, kept: kept[group] });
            groups.extend([part, group ^ part]);
        }
    }
    steps.reverse();
    steps
}

/// Takes the pair that frees the most memory, among those that share a label while there are any.
/// Of equals it takes the one with the fewest products.
fn greedy(mut left: Vec<(usize, Labels)>, output: Labels, lengths: &Lengths) -> Vec<Step> {
    let mut steps = Vec::new();
    loop {
        let pairs = (0..left.len()).flat_map(|j| (0..j).map(move |i| (i, j)));
        let rated = pairs.map(|(i, j)| {
            let others = left.iter().enumerate().filter(|&(at, _)| at != i && at != j);
            let (a, b) = (left[i].1, left[j].1);
            let kept = (a | b) & others.fold(output, |set, (_, (_, labels))| set | labels);
            let growth = lengths.size(kept) - lengths.size(a) - lengths.size(b);
            ((a & b == 0, growth, lengths.size(a | b)), i, j, kept)
        });
        let best = rated.min_by(|a, b| a.0.partial_cmp(&b.0).unwrap_or(std::cmp::Ordering::Equal));
        let Some((_, i, j, kept)) = best else { return steps };
        steps.push(Step { places: [left[i].0, left.remove(j).0], kept });
        left[i].1 = kept;
    }
}

#[cfg(test)]
mod tests {
    use super::super::subscripts::{Subscripts, set_of};
    use super::*;
    use crate::storage::Raw;

    /// The places that each step joins, in a chain of matrices with these sides.
    fn chain(sides: &[usize]) -> Vec<[usize; 2]> {
        let letters = Vec::from_iter(('a'..='z').take(sides.len()));
        let text = Vec::from_iter(letters.windows(2).map(String::from_iter)).join(",");
        let matrix = |shape| Raw::from_element(0u8).broadcast_to(shape).unwrap();
        let operands = Vec::from_iter(sides.windows(2).map(matrix));
        let Subscripts { inputs, output, lengths } = Subscripts::new(&text, &operands).unwrap();
        let inputs = Vec::from_iter(inputs.iter().map(|labels| set_of(labels)));
        steps(&inputs, set_of(&output), &lengths).iter().map(|step| step.places).collect()
    }

    #[test]
    fn a_chain_is_multiplied_from_its_narrow_end() {
        for count in [3, MOST_FOR_SEARCH, 2 * MOST_FOR_SEARCH] {
            let mut sides = vec![100; count + 1];
            sides[count] = 2;
            assert_eq!(chain(&sides), Vec::from_iter((1..count).rev().map(|at| [at - 1, at])));
            sides.reverse();
            assert_eq!(chain(&sides), Vec::from_iter((1..count).map(|at| [0, at])));
        }
    }

    #[test]
    fn both_sides_of_a_bottleneck_come_before_it() {
        assert_eq!(chain(&[100, 100, 2, 100, 100]).last(), Some(&[0, 2]));
    }
}
