//! Consecutive steps of plain float arithmetic as one loop, with the running value in registers.
//!
//! A step that has a kernel of its own loads two operands and stores one. In a chain it loads one.
//! The operations and their order are the same, and so are the bits.
#![allow(unsafe_code)]

use std::ops::Range;
use std::slice;

use super::routine::Instruction;
use crate::dtype::DType;
use crate::math::real::Real;
use crate::math::real::lanes::{Job, Lanes, dispatch};
use crate::program::operator::Arithmetic;
use crate::simd::{Isa, Level};

/// The registers that hold the running value. Choosing the next link costs about as much as they do.
const REGISTERS: usize = 8;

/// What happens to the running value. `From`, `Into` and `After` have the other operand first.
#[derive(Clone, Copy)]
enum Code {
    Load,
    Store,
    Add,
    AddAfter,
    Subtract,
    SubtractFrom,
    Multiply,
    MultiplyAfter,
    Divide,
    DivideInto,
    Maximum,
    MaximumAfter,
    Minimum,
    MinimumAfter,
    Square,
    /// The square, with one NaN for all, as `pow` has.
    SecondPower,
    Root,
    Negate,
    Magnitude,
}

#[derive(Clone, Copy)]
struct Link {
    code: Code,
    /// Whether its operand is one element for all.
    is_scalar: bool,
    /// That of its operand, or of the step that it stores.
    place: usize,
}

pub(super) struct Chain {
    pub steps: Range<usize>,
    dtype: DType,
    links: Vec<Link>,
    /// The elements that one round of the links computes.
    pub group: usize,
}

impl Chain {
    /// Those of `steps`, whose results have the places from `first_place` on. `last_use` says which
    /// step reads each last.
    pub(super) fn all(steps: &[Instruction], first_place: usize, last_use: &[usize]) -> Vec<Chain> {
        let register_bytes = match Isa::current().level() {
            Level::Avx512 => 64,
            Level::Avx2 => 32,
            _ => return Vec::new(),
        };
        let joins = |a: &Instruction, b: &Instruction| {
            a.arithmetic.is_some() && b.arithmetic.is_some() && a.dtype == b.dtype
        };
        let (mut chains, mut start) = (Vec::new(), 0);
        for run in steps.chunk_by(joins) {
            if run.len() > 1 {
                let links = links(run, first_place + start, |step| {
                    last_use[start + step].saturating_sub(start)
                });
                let (dtype, steps) = (run[0].dtype, start..start + run.len());
                let group = REGISTERS * register_bytes / dtype.size();
                chains.push(Chain { steps, dtype, links, group });
            }
            start += run.len();
        }
        chains
    }

    pub(super) fn take_scalars(&mut self, is_scalar: impl Fn(usize) -> bool) {
        self.links.iter_mut().for_each(|link| link.is_scalar = is_scalar(link.place));
    }

    /// Whether it reads the memory at `address`.
    #[inline]
    pub(super) fn reads(&self, places: &[*mut u8], address: *mut u8) -> bool {
        let is_read =
            |link: &Link| !matches!(link.code, Code::Store) && places[link.place] == address;
        self.links.iter().any(is_read)
    }

    /// Computes the elements in `range`, which holds at least a group. The last group may overlap
    /// the one before it.
    ///
    /// # Safety
    /// Each place that is not a scalar must reach the end of the range. If a step's place is also an
    /// operand's, the step must be the last, and the range whole groups.
    #[inline]
    pub(super) unsafe fn run(&self, isa: Isa, places: &[*mut u8], range: Range<usize>) {
        let job = Rounds { links: &self.links, places, range };
        match self.dtype {
            DType::Float32 => run_as::<f32>(isa, job),
            _ => run_as::<f64>(isa, job),
        }
    }
}

/// For steps whose results have the places from `first` on. `last_use` counts within them.
fn links(steps: &[Instruction], first: usize, last_use: impl Fn(usize) -> usize) -> Vec<Link> {
    let mut links = Vec::with_capacity(2 * steps.len());
    let mut push = |code, place| links.push(Link { code, place, is_scalar: false });
    for (number, step) in steps.iter().enumerate() {
        let [a, b] = [0, step.operands.len() - 1].map(|operand| step.operands[operand].place);
        let (forward, backward) = match step.arithmetic.expect("it is in a chain") {
            Arithmetic::Multiply if a == b => (Code::Square, None),
            Arithmetic::Add => (Code::Add, Some(Code::AddAfter)),
            Arithmetic::Subtract => (Code::Subtract, Some(Code::SubtractFrom)),
            Arithmetic::Multiply => (Code::Multiply, Some(Code::MultiplyAfter)),
            Arithmetic::Divide => (Code::Divide, Some(Code::DivideInto)),
            Arithmetic::Maximum => (Code::Maximum, Some(Code::MaximumAfter)),
            Arithmetic::Minimum => (Code::Minimum, Some(Code::MinimumAfter)),
            Arithmetic::Power => (Code::SecondPower, None),
            Arithmetic::Square => (Code::Square, None),
            Arithmetic::Root => (Code::Root, None),
            Arithmetic::Negate => (Code::Negate, None),
            Arithmetic::Magnitude => (Code::Magnitude, None),
        };
        let running = number.checked_sub(1).map(|before| first + before);
        if let Some(before) = running
            && (last_use(number - 1) > number || backward.is_some() && [a, b] == [before; 2])
        {
            push(Code::Store, before);
        }
        match backward {
            Some(backward) if running == Some(b) && a != b => push(backward, a),
            _ => {
                if running != Some(a) {
                    push(Code::Load, a);
                }
                push(forward, if backward.is_some() { b } else { a });
            }
        }
    }
    push(Code::Store, first + steps.len() - 1);
    links
}

/// `second`, or `first` where that is NaN.
#[inline(always)]
fn unless_nan<L: Lanes>(first: L, second: L) -> L {
    L::select(first.eq(first), second, first)
}

fn run_as<T: Real>(isa: Isa, job: Rounds<'_>) {
    dispatch::<T>(isa, job);
}

/// Made only by [`Chain::run`], whose contract it carries.
struct Rounds<'a> {
    links: &'a [Link],
    places: &'a [*mut u8],
    range: Range<usize>,
}

impl<T: Real> Job<T> for Rounds<'_> {
    #[inline(always)]
    fn run<Wide: Lanes<Element = T>, L: Lanes<Element = T>>(self) {
        let Rounds { links, places, range } = self;
        let group = REGISTERS * L::LANES;
        assert!(L::LANES > 1 && range.len() >= group, "a chain is for one SIMD level");
        let (sign, mut start) = (L::splat(T::neg_zero()), range.start);
        let all_but_sign = L::splat(T::from_pattern(u64::MAX >> (65 - 8 * size_of::<T>())));
        let mut values = [sign; REGISTERS];
        while start < range.end {
            start = start.min(range.end - group);
            for &Link { code, is_scalar, place } in links {
                let first = places[place].cast::<T>();
                let at = |register: usize| first.wrapping_add(start + register * L::LANES);
                macro_rules! each {
                    (|$value:ident| $result:expr) => {
                        for value in &mut values {
                            let $value = *value;
                            *value = $result;
                        }
                    };
                    (|$value:ident, $other:ident| $result:expr) => {
                        if is_scalar {
                            // SAFETY: a scalar has its one element.
                            let $other = L::splat(unsafe { first.read() });
                            each!(|$value| $result)
                        } else {
                            for (register, value) in values.iter_mut().enumerate() {
                                let first = at(register);
                                // SAFETY: the group is within the range.
                                let lanes = unsafe { slice::from_raw_parts(first, L::LANES) };
                                let ($value, $other) = (*value, L::load(lanes));
                                *value = $result;
                            }
                        }
                    };
                }
                match code {
                    Code::Load => each!(|_value, other| other),
                    Code::Add => each!(|value, other| value.add(other)),
                    // Of two NaNs a kernel passes on its first operand's, but here the compiler
                    // would put the running value first in any sum or product.
                    Code::AddAfter => each!(|value, other| unless_nan(other, value).add(other)),
                    Code::Subtract => each!(|value, other| value.sub(other)),
                    Code::SubtractFrom => each!(|value, other| other.sub(value)),
                    Code::Multiply => each!(|value, other| value.mul(other)),
                    Code::MultiplyAfter => {
                        each!(|value, other| unless_nan(other, value).mul(other))
                    }
                    Code::Divide => each!(|value, other| value.div(other)),
                    Code::DivideInto => each!(|value, other| other.div(value)),
                    // `max` and `min` give their argument where the two tie or either is NaN.
                    Code::Maximum => each!(|value, other| unless_nan(other, other.max(value))),
                    Code::MaximumAfter => each!(|value, other| unless_nan(value, value.max(other))),
                    Code::Minimum => each!(|value, other| unless_nan(other, other.min(value))),
                    Code::MinimumAfter => each!(|value, other| unless_nan(value, value.min(other))),
                    Code::Square => each!(|value| value.mul(value)),
                    Code::SecondPower => {
                        each!(|value| L::select(
                            value.eq(value),
                            value.mul(value),
                            L::splat(T::nan())
                        ))
                    }
                    Code::Root => each!(|value| value.sqrt()),
                    Code::Negate => each!(|value| value.xor(sign)),
                    Code::Magnitude => each!(|value| value.and(all_but_sign)),
                    Code::Store => {
                        for (register, value) in values.iter().enumerate() {
                            let lanes = at(register).cast();
                            // SAFETY: the group is within the range, and a step's place is ours.
                            value.store(unsafe { slice::from_raw_parts_mut(lanes, L::LANES) });
                        }
                    }
                }
            }
            start += group;
        }
    }
}
