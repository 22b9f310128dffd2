//! Sums of products in Einstein's notation.

mod order;
mod product;
mod subscripts;

use order::Step;
use product::{Contraction, Factor, Product};
use subscripts::{Labels, Subscripts, set_of};

use crate::array::{Array, raw_of};
use crate::backend;
use crate::dtype::ElementType;
use crate::error::{Result, bail};
use crate::ops::ArrayLike;
use crate::storage::{Device, Raw, layout};

/// Choosing an order takes time that grows quickly with the number of operands.
const MOST_OPERANDS: usize = 64;

/// Multiplies the operands along the axes that share a letter, and sums over the letters that the
/// output lacks.
///
/// - Commas part the operands' letters, and `->` leads to the output's. Without it, the output has
///   the letters that occur once, in alphabetical order with capitals first.
/// - A letter that one operand repeats takes a diagonal. `...` stands for the axes without a letter.
/// - Axes of length 1 broadcast, and [`DynArray`](crate::DynArray)s of different dtypes are promoted.
///   Integers wrap, and `bool` takes "and" and "or".
///
/// Operands are contracted two at a time through [`matmul`](crate::matmul), in the cheapest order
/// for up to eight of them, and in a greedy one for more.
///
/// ```
/// # use xparray::{self as xp, array};
/// let (a, v) = (array![[1, 2], [3, 4]], array![1, 10]);
/// assert_eq!(xp::einsum("ij,jk->ik", [&a, &a])?, xp::matmul(&a, &a)?);
/// assert_eq!(xp::einsum("i,ij,j", [&v, &a, &v])?.item()?, 451);
/// assert_eq!(xp::einsum("...ii->...i", [&a])?, array![1, 4]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// The subscripts must name every axis of 1 to 64 operands, and a letter's lengths must agree.
pub fn einsum<T: ElementType>(
    subscripts: &str,
    operands: impl IntoIterator<Item: ArrayLike<T>>,
) -> Result<Array<T>> {
    Array::produce("einsum", || {
        let operands = operands.into_iter().take(MOST_OPERANDS + 1).map(raw_of);
        contract(subscripts, operands.collect::<Result<_>>()?)
    })
}

fn contract(text: &str, operands: Vec<Raw>) -> Result<Raw> {
    if !(1..=MOST_OPERANDS).contains(&operands.len()) {
        bail!(Value, "takes from 1 to {MOST_OPERANDS} operands");
    }
    let Subscripts { inputs, output, lengths } = &Subscripts::new(text, &operands)?;
    let dtype = operands.iter().try_fold(operands[0].dtype(), |all, x| all.promote(x.dtype()))?;
    let (device, shape) =
        (Device::common(operands.iter().map(Raw::device))?, lengths.shape(output));
    layout::checked_size(&shape, dtype)?;
    if operands.iter().any(|x| x.size() == 0) {
        return backend::zeros(device, dtype, &shape);
    }

    let (contraction, wanted) = (Contraction { lengths, output, dtype }, set_of(output));
    let factors = operands.into_iter().zip(inputs).map(|(x, labels)| Factor::new(x, labels));
    let products = factors.map(|x| x.map(Product::from)).collect::<Result<Vec<_>>>()?;
    let sets = Vec::from_iter(products.iter().map(Product::labels));
    let needed = Vec::from_iter((0..sets.len()).map(|own| needed_of(own, &sets, wanted)));
    let products = products.into_iter().zip(&needed);
    let places = products.map(|(x, &kept)| contraction.reduced(x, kept).map(Some));
    let mut places = places.collect::<Result<Vec<_>>>()?;
    for Step { places: pair, kept } in order::steps(&needed, wanted, lengths) {
        let [a, b] = pair.map(|place| places[place].take().expect("no step takes an empty place"));
        places[pair[0]] = Some(contraction.pair(a, b, kept)?);
    }
    let last = places[0].take().expect("the steps end in the first place");
    contraction.fused(last, wanted)?.arranged(output)?.cast(dtype)
}

/// The labels of one operand that the output or another operand has.
fn needed_of(own: usize, inputs: &[Labels], output: Labels) -> Labels {
    let others = inputs.iter().enumerate().filter(|&(place, _)| place != own);
    inputs[own] & others.fold(output, |set, (_, labels)| set | labels)
}

crate::ops::signature::functions! {
    chapter extra;

    /// Sums of products in Einstein's notation, as in einsum("ij,jk->ik", a, b).
    ///
    /// subscripts has a letter for each axis of each operand, or ... for any number of axes.
    /// Letters that do not follow -> are summed over; without ->, those that repeat are.
    /// A good order of contraction is always chosen, so optimize has no effect.
    #[work(heavy(operands.size()))]
    fn extra.einsum(
        subscripts: Literal, /, operands: Variadic<Array>, optimize: Either<Literal, bool> = False,
    ) -> Array {
        let _ = optimize;
        xp::einsum(subscripts, operands)
    }
}
