//! Random orders. They come from sorting random keys, which any device does alike.

use super::batch::{WORD, vector};
use super::generator::{Generator, Streams};
use super::population::{Members, Population, PopulationOptions};
use crate::array::{Array, Axes, Operand};
use crate::dtype::ElementType;
use crate::error::{Result, bail, named};
use crate::program::operand::Arg;
use crate::program::sequence::Draw;
use crate::storage::{Device, Raw};
use crate::{self as xp, s};

impl Generator {
    /// The slices of an array along an axis, by default the first, in a random order. For a count,
    /// the integers below it. Every order is as likely as any other.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// let mut rng = xp::random::default_rng(7);
    /// assert_eq!(xp::sort(rng.permutation(4, ..)?, ..)?, array![0, 1, 2, 3]);
    ///
    /// let columns = rng.permutation(array![[1.0, 2.0], [10.0, 20.0]], 1)?;
    /// assert_eq!(xp::sum(columns, 1)?, array![3.0, 30.0]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    ///
    /// # Errors
    /// An axis that is out of range, or a count that is negative or no integer.
    pub fn permutation<P: Operand<Kind: Population>>(
        &mut self,
        x: P,
        options: impl Into<PopulationOptions>,
    ) -> Result<Array<<P::Kind as Population>::Element>> {
        let streams = self.begin_call();
        Array::produce("permutation", || permuted(streams, x.into_arg(), &options.into()))
    }

    /// Replaces an array with its [`permutation`](Generator::permutation).
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// let mut cards = array![1, 2, 3, 4];
    /// xp::random::default_rng(7).shuffle(&mut cards, ..)?;
    /// assert_eq!(xp::sort(cards, ..)?, array![1, 2, 3, 4]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    ///
    /// # Errors
    /// An axis that is out of range. The array is then left as it was.
    pub fn shuffle<T: ElementType>(&mut self, x: &mut Array<T>, axis: impl Axes) -> Result<()> {
        let streams = self.begin_call();
        named("shuffle", || {
            if x.ndim() == 0 {
                bail!(Axis, "needs an array with an axis");
            }
            *x = Array::adopt(permuted(streams, Arg::Borrowed(x.raw()), &axis.into())?)?;
            Ok(())
        })
    }
}

fn permuted(mut streams: Streams, x: Arg<'_>, options: &PopulationOptions) -> Result<Raw> {
    let members = Members::new(x, options)?;
    let order = random_order(&mut streams, members.len, members.device)?;
    members.at(order)
}

/// The integers below `len`, sorted by a random key for each.
///
/// A key shares a word with its integer, which makes the sort fast and the key short. Keys that tie
/// would leave their integers ascending, so those are sorted by further bits.
pub(super) fn random_order(
    streams: &mut Streams,
    len: usize,
    device: Device,
) -> Result<Array<i64>> {
    let index_bits = (usize::BITS - len.leading_zeros()).max(32);
    let key = Draw::Bits { low: 0, count: 64 - index_bits };
    let keys = vector::<u64>(device, streams.fresh(), key, len)?;
    let indices = xp::arange(0, len, 1, xp::dtype::<u64>().device(device))?;
    let mut words = xp::bitwise_or(xp::bitwise_left_shift(keys, index_bits)?, indices)?;
    words = xp::sort(words, ..)?;
    if len > 1 {
        let differences = words.slice(s![1..])?.lazy() ^ words.slice(s![..-1])?;
        let ties = xp::nonzero(xp::equal(differences >> index_bits, 0))?.remove(0);
        if ties.size() > 0 {
            let places = xp::unique_values(xp::concat([&ties, &xp::add(&ties, 1)?], ..)?)?;
            let further = vector::<u64>(device, streams.fresh(), WORD, places.size())?;
            let mixed = xp::take(&words, xp::take(&places, xp::argsort(further, ..)?, ..)?, ..)?;
            let regrouped = xp::take(&mixed, xp::argsort(mixed.lazy() >> index_bits, ..)?, ..)?;
            xp::put(&mut words, places, regrouped, ..)?;
        }
    }
    xp::bitwise_and(words, (1u64 << index_bits) - 1)?.bitcast()
}

crate::ops::signature::functions! {
    chapter extra;

    /// The slices of x along an axis, in a random order. For an integer, the integers below it.
    ///
    /// The result is that of Generator(seed, call).permutation.
    #[work(heavy(x.size().max(x.product())))]
    fn random.permutation(
        x: Condition, axis: i64 = 0, *, device: Option<Device> = None, seed: i128, call: i128 = 0,
    ) -> Array {
        let options = PopulationOptions { device, ..axis.into() };
        Generator::of_row(seed, call)?.permutation(x, options)
    }
}
