//! From the text of subscripts to a label for each axis.

use crate::error::{Result, Tuple, bail};
use crate::storage::Raw;

/// The letters come first, capitals leading. The axes of `...` follow, counted from their last.
pub(super) type Label = usize;

/// A set, with a bit for each label.
pub(super) type Labels = u128;

const LETTERS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

/// The length of the axes with each label.
pub(super) struct Lengths([usize; Labels::BITS as usize]);

impl Lengths {
    pub(super) fn shape(&self, labels: &[Label]) -> Vec<usize> {
        labels.iter().map(|&label| self.0[label]).collect()
    }

    /// The number of elements, roughly, since it need not fit any integer.
    pub(super) fn size(&self, labels: Labels) -> f64 {
        members(labels).map(|label| self.0[label] as f64).product()
    }
}

pub(super) fn set_of(labels: &[Label]) -> Labels {
    labels.iter().fold(0, |set, label| set | 1 << label)
}

pub(super) fn members(mut set: Labels) -> impl Iterator<Item = Label> {
    std::iter::from_fn(move || {
        let label = (set != 0).then(|| set.trailing_zeros() as Label)?;
        set &= set - 1;
        Some(label)
    })
}

/// Subscripts that have been checked against their operands.
pub(super) struct Subscripts {
    pub inputs: Vec<Vec<Label>>,
    pub output: Vec<Label>,
    pub lengths: Lengths,
}

impl Subscripts {
    pub(super) fn new(text: &str, operands: &[Raw]) -> Result<Subscripts> {
        let (left, right) = text.split_once("->").map_or((text, None), |(a, b)| (a, Some(b)));
        let (named, given) = (left.split(',').count(), operands.len());
        if named != given {
            bail!(Value, "subscripts {text:?} are for {named} operands, not {given}");
        }
        let inputs = left.split(',').zip(operands).map(|(text, x)| Term::new(text)?.of(x));
        let inputs = inputs.collect::<Result<Vec<_>>>()?;
        let output = output(right, &inputs.concat())?;
        Ok(Subscripts { lengths: lengths(&inputs, operands)?, inputs, output })
    }
}

/// The subscripts of one array.
struct Term<'a> {
    text: &'a str,
    before: Vec<Label>,
    /// What follows the `...`, if there is one.
    after: Option<Vec<Label>>,
}

impl<'a> Term<'a> {
    fn new(text: &'a str) -> Result<Term<'a>> {
        let label = |c: char| match LETTERS.find(c) {
            Some(label) => Ok(label),
            None if c == '.' => bail!(Value, "{text:?} may have dots only as one '...'"),
            None => bail!(Value, "subscripts are the letters a to z and A to Z, not {c:?}"),
        };
        let labels =
            |part: &str| part.chars().filter(|&c| c != ' ').map(label).collect::<Result<_>>();
        Ok(match text.split_once("...") {
            Some((before, after)) => {
                Term { text, before: labels(before)?, after: Some(labels(after)?) }
            }
            None => Term { text, before: labels(text)?, after: None },
        })
    }

    /// With so many axes in place of the `...`.
    fn expanded(self, unnamed: usize) -> Vec<Label> {
        let middle = (LETTERS.len()..LETTERS.len() + unnamed).rev();
        self.before.into_iter().chain(middle).chain(self.after.into_iter().flatten()).collect()
    }

    fn of(self, x: &Raw) -> Result<Vec<Label>> {
        let named = self.before.len() + self.after.as_ref().map_or(0, Vec::len);
        if named > x.ndim() || named < x.ndim() && self.after.is_none() {
            let (text, shape) = (self.text, Tuple(x.shape()));
            bail!(Shape, "{text:?} names {named} axes, but its operand has shape {shape}");
        }
        Ok(self.expanded(x.ndim() - named))
    }
}

fn name(label: Label) -> &'static str {
    LETTERS.get(label..=label).unwrap_or("...")
}

/// `used` has the labels of all the inputs.
fn output(text: Option<&str>, used: &[Label]) -> Result<Vec<Label>> {
    let count = |labels: &[Label], label| labels.iter().filter(|&&other| other == label).count();
    let unnamed = (set_of(used) >> LETTERS.len()).count_ones() as usize;
    let Some(text) = text else {
        let once = (0..LETTERS.len()).filter(|&label| count(used, label) == 1).collect();
        return Ok(Term { text: "", before: Vec::new(), after: Some(once) }.expanded(unnamed));
    };
    let term = Term::new(text)?;
    if unnamed > 0 && term.after.is_none() {
        bail!(Value, "the output {text:?} needs a '...' for the axes that have no letter");
    }
    let output = term.expanded(unnamed);
    for &label in &output {
        if count(used, label) == 0 {
            bail!(Value, "the output has '{}', which no operand has", name(label));
        } else if count(&output, label) > 1 {
            bail!(Value, "the output has '{}' more than once", name(label));
        }
    }
    Ok(output)
}

/// A length of 1 broadcasts between operands, but not within one.
fn lengths(inputs: &[Vec<Label>], operands: &[Raw]) -> Result<Lengths> {
    let mut lengths = [1; _];
    for (labels, x) in inputs.iter().zip(operands) {
        let shape = Tuple(x.shape());
        for (axis, (&label, &len)) in labels.iter().zip(x.shape()).enumerate() {
            let (name, known) = (name(label), lengths[label]);
            if (0..axis).any(|twin| labels[twin] == label && x.shape()[twin] != len) {
                bail!(Shape, "the axes '{name}' of shape {shape} differ, so they have no diagonal");
            } else if known == 1 {
                lengths[label] = len;
            } else if len != 1 && len != known {
                bail!(Shape, "'{name}' has length {len} in shape {shape}, but {known} before it");
            }
        }
    }
    Ok(Lengths(lengths))
}
