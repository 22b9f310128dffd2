//! The loss of a linear-chain conditional random field, and its gradient.
//!
//! `emissions` scores each tag at each step. `transitions` scores each pair of tags, from row to
//! column, and has two more than those: the start tag, then the end tag.

use xparray::extra::{Combine, logsumexp, scatter};
use xparray::{self as xp, Array, Error, ErrorKind, NewAxis, RealFloating, array, s};

struct Chain<'a, T> {
    emissions: &'a Array<T>,
    /// The labels with the start tag before them, and with the end tag after them.
    from: Array<i64>,
    to: Array<i64>,
    start: Array<T>,
    between: Array<T>,
    end: Array<T>,
}

impl<'a, T: RealFloating> Chain<'a, T> {
    fn new(
        emissions: &'a Array<T>,
        transitions: &Array<T>,
        labels: &Array<i64>,
    ) -> xp::Result<Self> {
        let tags = match (emissions.shape(), transitions.shape(), labels.shape()) {
            (&[steps @ (1..), tags], both, &[len]) if both == [tags + 2; 2] && len == steps => {
                tags as i64
            }
            shapes => {
                return Err(Error::new(
                    ErrorKind::Shape,
                    format!("crf_loss: shapes {shapes:?} do not fit"),
                ));
            }
        };
        if let Some(label) = labels.iter()?.find(|label| !(0..tags).contains(label)) {
            return Err(Error::new(
                ErrorKind::Index,
                format!("crf_loss: {label} is not one of {tags} tags"),
            ));
        }
        Ok(Chain {
            emissions,
            from: xp::concat([&array![tags], labels], ..)?,
            to: xp::concat([labels, &array![tags + 1]], ..)?,
            start: transitions.slice(s![-2, ..-2])?,
            between: transitions.slice(s![..-2, ..-2])?,
            end: transitions.slice(s![..-2, -1])?,
        })
    }

    /// For each step and tag, the log of the total weight of the paths that arrive there.
    fn forward(&self) -> xp::Result<Array<T>> {
        sweep(self.emissions, &self.start, &self.between)
    }

    /// The same for the paths that leave from there.
    fn backward(&self) -> xp::Result<Array<T>> {
        xp::flip(sweep(&xp::flip(self.emissions, 0)?, &self.end, &self.between.t()?)?, 0)
    }

    fn log_partition(&self, arriving: &Array<T>) -> xp::Result<Array<T>> {
        logsumexp(arriving.slice(s![-1])? + self.emissions.slice(s![-1])? + &self.end, ..)
    }
}

fn sweep<T: RealFloating>(
    emissions: &Array<T>,
    first: &Array<T>,
    between: &Array<T>,
) -> xp::Result<Array<T>> {
    let mut totals = vec![first.clone()];
    for step in 0..emissions.shape()[0] - 1 {
        let leaving = &totals[step] + emissions.slice(s![step])?;
        totals.push(logsumexp(leaving.slice(s![.., NewAxis])? + between, 0)?);
    }
    xp::stack(totals, 0)
}

/// The negative log-likelihood of `labels`, by the forward algorithm.
fn crf_loss<T: RealFloating>(
    emissions: &Array<T>,
    transitions: &Array<T>,
    labels: &Array<i64>,
) -> xp::Result<Array<T>> {
    let chain = Chain::new(emissions, transitions, labels)?;
    let emitted = xp::take_along_axis(emissions, labels.slice(s![.., NewAxis])?, 1)?;
    let score =
        xp::sum(emitted, ..)? + xp::sum(transitions.slice(s![&chain.from, &chain.to])?, ..)?;
    Ok(chain.log_partition(&chain.forward()?)? - score)
}

/// The gradient for `emissions` and `transitions`: how often the model expects to use each score,
/// less how often the labels do.
fn crf_gradient<T: RealFloating>(
    emissions: &Array<T>,
    transitions: &Array<T>,
    labels: &Array<i64>,
) -> xp::Result<[Array<T>; 2]> {
    let chain = Chain::new(emissions, transitions, labels)?;
    let (arriving, leaving) = (chain.forward()?, chain.backward()?);
    let before = &arriving + emissions - chain.log_partition(&arriving)?;
    let mut for_emissions = xp::exp(&before + &leaving)?;
    let pairs = before.slice(s![..-1, .., NewAxis])?
        + &chain.between
        + (leaving + emissions).slice(s![1.., NewAxis])?;

    let mut for_transitions = xp::zeros::<T>(transitions.shape(), ..)?;
    for_transitions.set(s![..-2, ..-2], xp::sum(xp::exp(pairs)?, 0)?)?;
    for_transitions.set(s![-2, ..-2], for_emissions.slice(s![0])?)?;
    for_transitions.set(s![..-2, -1], for_emissions.slice(s![-1])?)?;

    let steps = Array::from_iter(0..labels.size() as i64);
    scatter(&mut for_emissions, s![steps, labels], -1, Combine::Add)?;
    scatter(&mut for_transitions, s![chain.from, chain.to], -1, Combine::Add)?;
    Ok([for_emissions, for_transitions])
}

fn main() -> xp::Result<()> {
    let (emissions, labels) = (array![[2.0, 0.5], [0.1, 1.0], [0.3, 0.9]], array![0, 1, 1]);
    let transitions = xp::eye::<f64>(4, ..)?;
    println!("loss: {:.4}", crf_loss(&emissions, &transitions, &labels)?);
    println!("gradient:\n{:.4}", crf_gradient(&emissions, &transitions, &labels)?[0]);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use xp::conformance::kit::proptest::prelude::*;
    use xp::conformance::kit::{Check, Fill, Tolerance, arrays};

    type Input = (Array<f64>, Array<f64>, Array<i64>);

    fn check(label_offset: i64) -> Check<'static, Input, Array<f64>> {
        let inputs = (1..5usize, 1..4usize).prop_flat_map(move |(steps, tags)| {
            let labels = Fill::Whole(label_offset, label_offset + tags as i64 - 1);
            let scores = |shape: [usize; 2]| arrays(Just(shape), Fill::Moderate);
            (scores([steps, tags]), scores([tags + 2, tags + 2]), arrays(Just([steps]), labels))
        });
        Check::new(inputs, |(emissions, transitions, labels)| {
            crf_loss(emissions, transitions, labels)
        })
        .cases(48)
    }

    fn by_every_path((emissions, transitions, labels): &Input) -> xp::Result<f64> {
        let (emissions, transitions) = (emissions.as_ndarray()?, transitions.as_ndarray()?);
        let (steps, tags) = (emissions.shape()[0], emissions.shape()[1]);
        let score = |path: Vec<usize>| {
            let emitted: f64 =
                path.iter().enumerate().map(|(step, &tag)| emissions[[step, tag]]).sum();
            let whole = [vec![tags], path, vec![tags + 1]].concat();
            emitted + whole.windows(2).map(|pair| transitions[[pair[0], pair[1]]]).sum::<f64>()
        };
        let path =
            |number: usize| (0..steps as u32).map(|step| number / tags.pow(step) % tags).collect();
        let partition: f64 =
            (0..tags.pow(steps as u32)).map(|number| score(path(number)).exp()).sum();
        Ok(partition.ln() - score(labels.iter()?.map(|label| label as usize).collect()))
    }

    #[test]
    fn the_loss_matches_the_sum_over_every_path() {
        check(0).reference(Tolerance::Close { absolute: 1e-12, relative: 1e-12 }, by_every_path);
        check(9).rejection(ErrorKind::Index);
    }

    #[test]
    fn the_gradient_matches_central_differences() {
        check(0).gradient(
            &[0, 1],
            Tolerance::Close { absolute: 1e-7, relative: 1e-6 },
            |(e, t, labels), weight| {
                Ok(crf_gradient(e, t, labels)?.map(|gradient| gradient * weight))
            },
        );
    }
}
