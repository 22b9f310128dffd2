//! Calls an operator with no planning, when its operands are small, contiguous and alike.
//!
//! Anything else, errors included, gives `None` and is left to the general path.
#![allow(unsafe_code)]

use std::mem::MaybeUninit;
use std::ptr;

use crate::dtype::{DType, Scalar, with_element};
use crate::program::kernel::{Call, Kernel, MAX_OPERANDS};
use crate::program::operand::Arg;
use crate::program::operator::Operator;
use crate::simd::Isa;
use crate::storage::{Raw, RawMut};

/// Room for a scalar repeated as often as a small array has elements.
type Room = MaybeUninit<[u128; 256]>;

type Pointers = [(*const u8, DType); MAX_OPERANDS];

#[inline]
pub(crate) fn apply(operator: &Operator, args: &[Arg<'_>]) -> Option<Raw> {
    let model = args.iter().find_map(Arg::raw)?;
    if operator.keeps_first_dtype && args[0].raw().is_none() {
        return None;
    }
    let mut room = Room::uninit();
    let (kernel, operands, len) = prepare(operator, model, args, &mut room)?;
    // SAFETY: every operand is `len` adjacent elements, and the kernel fills the new array.
    unsafe {
        let out = model.host_uninit_like(operator.result_dtype(model.dtype()), len).ok()?;
        (kernel.run)(Call::new(
            Isa::current(),
            &operands[..args.len()],
            (out.as_ptr(), out.dtype()),
            len,
        ));
        Some(out)
    }
}

/// `target` is also the first of `args`.
pub(crate) fn update(operator: &Operator, target: &RawMut<'_>, args: &[Arg<'_>]) -> Option<()> {
    let mut room = Room::uninit();
    let (kernel, operands, len) = prepare(operator, target, args, &mut room)?;
    let out = (target.as_ptr(), target.dtype());
    let is_read_once = operands[1..].iter().all(|operand| operand.0 != out.0);
    let is_in_place = kernel.in_place && args.len() > 1 && is_read_once;
    (is_in_place && operator.result_dtype(out.1) == out.1).then(|| {
        // SAFETY: as in `apply`; an operand that overlapped the target would start where it does.
        (kernel.run)(unsafe { Call::new(Isa::current(), &operands[..args.len()], out, len) });
    })
}

/// `model` is one of `args`, and the others must match it. At most one may be a scalar.
#[inline(always)]
fn prepare(
    operator: &Operator,
    model: &Raw,
    args: &[Arg<'_>],
    room: &mut Room,
) -> Option<(Kernel, Pointers, usize)> {
    let (dtype, shape, len) = (model.dtype(), model.shape(), model.size());
    let kernel =
        operator.plain_kernel(dtype).filter(|_| args.len() == operator.parameters().len())?;
    if !(1..=size_of::<Room>()).contains(&(len * dtype.size())) {
        return None;
    }
    let mut room = Some(room);
    let mut operands = [(ptr::null(), dtype); MAX_OPERANDS];
    for (arg, operand) in args.iter().zip(&mut operands) {
        operand.0 = match (arg, arg.raw()) {
            (_, Some(raw))
                if raw.dtype() == dtype && raw.shape().iter().eq(shape) && raw.is_contiguous() =>
            {
                raw.as_ptr()
            }
            (Arg::Scalar(scalar), _) => repeat(*scalar, dtype, len, room.take()?)?,
            _ => return None,
        };
    }
    Some((kernel, operands, len))
}

fn repeat(scalar: Scalar, dtype: DType, len: usize, room: &mut Room) -> Option<*const u8> {
    assert!(len * dtype.size() <= size_of::<Room>());
    with_element!(dtype, T => {
        let element = scalar.to_element::<T>().ok()?;
        // SAFETY: the room is large and aligned enough.
        (0..len).for_each(|i| unsafe { room.as_mut_ptr().cast::<T>().add(i).write(element) });
    });
    Some(room.as_ptr().cast())
}
