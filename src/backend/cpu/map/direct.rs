//! Calls an operator with no planning, when its operands are contiguous and alike, or one element,
//! and too small for threads.
//!
//! Anything else, errors included, gives `None` and is left to the general path.
#![allow(unsafe_code)]

use std::mem::MaybeUninit;
use std::ptr;

use super::routine::kernel_of;
use crate::backend::cpu::memory::bytes;
use crate::backend::cpu::threads;
use crate::dtype::{DType, with_element};
use crate::program::kernel::{Call, Kernel, MAX_OPERANDS, Scalars};
use crate::program::operand::Arg;
use crate::program::operator::Operator;
use crate::program::{Origin, Program, Term};
use crate::simd::Isa;
use crate::storage::{Raw, RawMut, Single};

/// From this size an owned operand's buffer is worth reusing. Below it, a scalar that a kernel does
/// not take as one element is repeated.
const SMALL_BYTES: usize = 4096;

/// Beyond this, planning costs nothing to speak of, and may choose to write past the cache.
const MOST_COST: usize = 8 << 20;

/// Where the operands that are not arrays lie.
struct Room {
    singles: [MaybeUninit<Single>; MAX_OPERANDS],
    repeated: MaybeUninit<[u128; SMALL_BYTES / 16]>,
}

impl Room {
    #[inline(always)]
    fn new() -> Room {
        Room { singles: [MaybeUninit::uninit(); MAX_OPERANDS], repeated: MaybeUninit::uninit() }
    }
}

struct Prepared {
    kernel: Kernel,
    operands: [(*const u8, DType); MAX_OPERANDS],
    scalars: Scalars,
    len: usize,
    isa: Isa,
}

impl Prepared {
    /// # Safety
    /// As for [`Call::new`], and the first `count` operands must still lie where they were found.
    #[inline(always)]
    unsafe fn run(&self, count: usize, out: &Raw) {
        let out = (out.as_ptr(), out.dtype());
        // SAFETY: passed on.
        let call = unsafe { Call::new(self.isa, &self.operands[..count], out, self.len) };
        (self.kernel.run)(call.with(self.scalars));
    }
}

#[inline(always)]
pub(crate) fn apply(operator: &Operator, args: &[Arg<'_>]) -> Option<Raw> {
    let mut arrays = args.iter().filter_map(Arg::raw);
    let first = arrays.next()?;
    let model = if first.ndim() > 0 { first } else { arrays.next().unwrap_or(first) };
    if operator.keeps_first_dtype && args[0].raw().is_none() {
        return None;
    }
    let mut room = Room::new();
    let prepared = prepare(operator, model, args, &mut room)?;
    if prepared.len * model.dtype().size() > SMALL_BYTES
        && args.iter().any(|arg| matches!(arg, Arg::Owned(_)))
    {
        return None;
    }
    // SAFETY: the kernel fills the new array.
    unsafe {
        let out =
            model.host_uninit_like(operator.result_dtype(model.dtype()), prepared.len).ok()?;
        prepared.run(args.len(), &out);
        Some(out)
    }
}

/// `target` is also the first of `args`.
pub(crate) fn update(operator: &Operator, target: &RawMut<'_>, args: &[Arg<'_>]) -> Option<()> {
    let mut room = Room::new();
    let prepared = prepare(operator, target, args, &mut room)?;
    let is_read_once = prepared.operands[1..].iter().all(|operand| operand.0 != target.as_ptr());
    let is_in_place = prepared.kernel.in_place && args.len() > 1 && is_read_once;
    // SAFETY: an operand that overlapped the target would start where it does.
    (is_in_place && operator.result_dtype(target.dtype()) == target.dtype())
        .then(|| unsafe { prepared.run(args.len(), target) })
}

/// Runs a program of one step.
///
/// # Safety
/// As for [`map`](super::map).
#[inline]
pub(super) unsafe fn step(program: &Program<'_>, out: &Raw) -> Option<()> {
    let ([step], [Term { origin: Origin::Step(_), .. }]) =
        (&program.steps[..], &program.outputs[..])
    else {
        return None;
    };
    let (kernel, len, isa) = (kernel_of(step), out.size(), Isa::current());
    let (mut operands, mut short) = ([(ptr::null(), out.dtype()); MAX_OPERANDS], 0);
    let mut cost = usize::from(kernel.weight) * kernel.dtype.size();
    for (place, term) in step.operands.iter().enumerate() {
        let Origin::Input(input) = term.origin else { return None };
        let input = &*program.inputs[input];
        let may_be_out = place == 0 && kernel.in_place && step.operands.len() > 1;
        match input.size() {
            _ if input.as_ptr() == out.as_ptr() && !may_be_out => return None,
            size if size == len && input.is_contiguous() => cost += term.dtype.size(),
            1 => short |= 1 << place,
            _ => return None,
        }
        operands[place] = (input.as_ptr().cast_const(), term.dtype);
    }
    let scalars = Scalars::of(short, step.operands.len()).filter(|&x| kernel.takes(x, isa))?;
    let cost = len.saturating_mul(cost);
    let suits = out.is_contiguous() && cost < MOST_COST && threads::count(cost) == 1;
    let prepared = Prepared { kernel, operands, scalars, len, isa };
    // SAFETY: each operand is one element, or adjacent ones in the order of the output.
    suits.then(|| unsafe { prepared.run(step.operands.len(), out) })
}

/// Copies between contiguous arrays that are alike, if they are too small for threads or overlap.
#[inline]
pub(crate) fn copy(target: &RawMut<'_>, source: &Raw) -> Option<()> {
    let bytes = target.size() * target.dtype().size();
    let distance = target.as_ptr().addr().abs_diff(source.as_ptr().addr());
    let suits = is_like(source, target)
        && target.is_contiguous()
        && (2 * bytes < threads::THRESHOLD || distance < bytes);
    // SAFETY: both are so many adjacent bytes, and the target is ours to write.
    suits.then(|| unsafe { ptr::copy(source.as_ptr(), target.as_ptr(), bytes) })
}

#[inline]
pub(crate) fn duplicate(x: &Raw) -> Option<Raw> {
    let bytes = x.size() * x.dtype().size();
    if !x.is_contiguous() || bytes >= threads::THRESHOLD / 2 {
        return None;
    }
    // SAFETY: both are so many adjacent bytes, and the copy fills the new array.
    unsafe {
        let out = Raw::host_uninit(x.dtype(), x.shape()).ok()?;
        bytes::copy(x.as_ptr(), out.as_ptr(), bytes);
        Some(out)
    }
}

#[inline(always)]
pub(crate) fn apply_to_singles<const N: usize>(
    operator: &Operator,
    singles: [&Single; N],
) -> Option<Single> {
    let dtype = singles[0].dtype();
    let kernel = operator.plain_kernel(dtype)?;
    if N != operator.parameters().len() || singles.iter().any(|single| single.dtype() != dtype) {
        return None;
    }
    let operands = singles.map(|single| (single.as_ptr(), dtype));
    let mut result = Single::zero(operator.result_dtype(dtype));
    let out = (result.as_mut_ptr(), result.dtype());
    // SAFETY: each is one element of its dtype, and they lie apart.
    (kernel.run)(unsafe { Call::new(Isa::current(), &operands, out, 1) });
    // SAFETY: the kernel wrote it. A read of more bytes than that would have to wait for the write.
    Some(unsafe { Single::read(out.0, out.1) })
}

#[inline(always)]
fn is_like(raw: &Raw, model: &Raw) -> bool {
    raw.dtype() == model.dtype() && raw.shape().iter().eq(model.shape()) && raw.is_contiguous()
}

/// `model` is one of `args`, and the others must be like it, or be scalars or 0-d.
#[inline(always)]
fn prepare(
    operator: &Operator,
    model: &Raw,
    args: &[Arg<'_>],
    room: &mut Room,
) -> Option<Prepared> {
    let (dtype, len, isa) = (model.dtype(), model.size(), Isa::current());
    let kernel =
        operator.plain_kernel(dtype).filter(|_| args.len() == operator.parameters().len())?;
    let mut operands = [(ptr::null(), dtype); MAX_OPERANDS];
    // A bit for each operand that is one element for all.
    let mut short = 0u8;
    for (place, (arg, single)) in args.iter().zip(&mut room.singles).enumerate() {
        let (first, is_short) = match (arg, arg.raw()) {
            (_, Some(raw)) if is_like(raw, model) => (raw.as_ptr().cast_const(), false),
            (_, Some(raw)) if raw.ndim() == 0 && raw.dtype() == dtype => {
                (raw.as_ptr().cast_const(), len > 1)
            }
            (&Arg::Scalar(scalar), _) => {
                (single.write(Single::from_scalar(scalar, dtype).ok()?).as_ptr(), len > 1)
            }
            _ => return None,
        };
        operands[place].0 = first;
        short |= u8::from(is_short) << place;
    }
    let passes = args.len() - short.count_ones() as usize + usize::from(kernel.weight);
    if !(1..threads::THRESHOLD).contains(&(len * dtype.size()).saturating_mul(passes)) {
        return None;
    }
    let scalars = match Scalars::of(short, args.len()).filter(|&x| kernel.takes(x, isa)) {
        Some(scalars) => scalars,
        None if short.is_power_of_two() && len * dtype.size() <= SMALL_BYTES => {
            let operand = &mut operands[short.trailing_zeros() as usize].0;
            let repeated = room.repeated.as_mut_ptr();
            // SAFETY: the operand is one element, and the room is large and aligned enough.
            with_element!(dtype, T => unsafe {
                let element = operand.cast::<T>().read();
                (0..len).for_each(|i| repeated.cast::<T>().add(i).write(element));
            });
            *operand = repeated.cast();
            Scalars::None
        }
        None => return None,
    };
    Some(Prepared { kernel, operands, scalars, len, isa })
}
