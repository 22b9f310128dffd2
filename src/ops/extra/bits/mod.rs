//! Eight flags to a byte, and back.

mod options;

pub use options::{BitOrder, PackbitsOptions, UnpackbitsOptions, count};

use crate::array::{Array, DynArray, raw_of};
use crate::backend::{self, shortcut};
use crate::dtype::{Class, DType, ElementType};
use crate::error::{Result, bail};
use crate::ops::ArrayLike;
use crate::storage::{Dims, Raw};
use crate::{self as xp};

/// Packs each eight elements along an axis into a byte, with a 1 for those that are not zero.
///
/// By default the array is flattened first. The last byte is filled up with zeros.
///
/// ```
/// # use xparray::{self as xp, BitOrder, array};
/// let flags = array![[true, false, true], [false, true, true]];
/// assert_eq!(xp::packbits(&flags, -1)?, array![[0b1010_0000], [0b0110_0000]]);
/// assert_eq!(xp::packbits(&flags, BitOrder::Little)?, array![0b11_0101]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// The elements must be integers or `bool`, and the axis must exist.
pub fn packbits<T: ElementType>(
    a: impl ArrayLike<T>,
    options: impl Into<PackbitsOptions>,
) -> Result<Array<u8>> {
    Array::produce("packbits", || pack(raw_of(a)?, &options.into()))
}

/// The bits of each byte as eight elements along an axis, each 0 or 1. It undoes [`packbits`].
///
/// By default the array is flattened first.
///
/// ```
/// # use xparray::{self as xp, array};
/// assert_eq!(xp::unpackbits(array![23u8], ..)?, array![0, 0, 0, 1, 0, 1, 1, 1]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// The elements must be `u8`, the axis must exist, and [`count`] may drop no more bits than there are.
pub fn unpackbits<T: ElementType>(
    a: impl ArrayLike<T>,
    options: impl Into<UnpackbitsOptions>,
) -> Result<Array<u8>> {
    Array::produce("unpackbits", || unpack(raw_of(a)?, &options.into()))
}

/// The array, flattened if there is no axis to go along, and that axis.
fn along(x: Raw, options: &PackbitsOptions) -> Result<(Raw, usize)> {
    match options.axis.single(x.ndim().max(1))? {
        Some(axis) if x.ndim() > 0 => Ok((x, axis)),
        _ => Ok((x.reshaped(&[x.size()])?, 0)),
    }
}

fn with_length(x: &Raw, axis: usize, len: usize) -> Dims {
    let mut shape = Dims::from_slice(x.shape());
    shape[axis] = len;
    shape
}

/// The first `len` elements along an axis, and zeros where there are fewer.
fn resized(x: Raw, axis: usize, len: usize) -> Result<Raw> {
    if len <= x.shape()[axis] {
        return Ok(x.narrowed(axis, 0..len));
    }
    let padding = with_length(&x, axis, len - x.shape()[axis]);
    let zeros = backend::zeros(x.device(), x.dtype(), &[])?.broadcast_to(&padding)?;
    Ok(xp::concat([DynArray::adopt(x)?, DynArray::adopt(zeros)?], axis)?.into_raw())
}

impl BitOrder {
    /// The value of the bit for each of eight elements.
    fn values(self) -> [u8; 8] {
        std::array::from_fn(|at| if self == BitOrder::Little { 1 << at } else { 128 >> at })
    }

    #[cfg(feature = "dynamic")]
    fn named(name: &str) -> Result<BitOrder> {
        match name {
            "big" => Ok(BitOrder::Big),
            "little" => Ok(BitOrder::Little),
            _ => bail!(Value, "bitorder must be 'big' or 'little', not {name:?}"),
        }
    }
}

fn pack(x: Raw, options: &PackbitsOptions) -> Result<Raw> {
    if Class::Floating.contains(x.dtype()) {
        bail!(DType, "takes integers or bools, not {}", x.dtype());
    }
    let (x, axis) = along(if x.dtype().size() == 1 { x } else { x.cast(DType::Bool)? }, options)?;
    let len = x.shape()[axis].div_ceil(8);
    let (shape, is_little) = (with_length(&x, axis, len), options.order == BitOrder::Little);
    if let Some(bytes) = shortcut::pack_bits(&x, axis, &shape, is_little)? {
        return Ok(bytes);
    }
    let flags = resized(x.cast(DType::Bool)?.bitcast(DType::UInt8)?, axis, 8 * len)?;
    let bit = |at: usize| {
        let every_eighth = Array::<u8>::adopt(flags.clone().stepped(axis, at, len, 8))?;
        Ok(every_eighth.lazy() * options.order.values()[at])
    };
    let bytes = (1..8).fold(bit(0), |bytes: Result<_>, at| Ok(bytes? | bit(at)?))?;
    Ok(bytes.eval()?.into_raw())
}

fn unpack(x: Raw, UnpackbitsOptions { packing, count }: &UnpackbitsOptions) -> Result<Raw> {
    if x.dtype() != DType::UInt8 {
        bail!(DType, "takes uint8, not {}", x.dtype());
    }
    let (x, axis) = along(x, packing)?;
    let available = 8 * x.shape()[axis] as i128;
    let wanted = count.map_or(available, |count| if count < 0 { available + count } else { count });
    let len = match isize::try_from(wanted) {
        _ if wanted < 0 => {
            bail!(Value, "count {} drops more than the {available} bits", wanted - available)
        }
        Ok(len) => len as usize,
        Err(_) => bail!(Shape, "{wanted} bits are too many for an axis"),
    };
    let used = len.div_ceil(8).min(x.shape()[axis]);
    let x = x.narrowed(axis, 0..used);
    let (shape, is_little) = (with_length(&x, axis, 8 * used), packing.order == BitOrder::Little);
    let bits = match shortcut::unpack_bits(&x, axis, &shape, is_little)? {
        Some(bits) => bits,
        None => {
            let mut upright = vec![1; x.ndim() - axis];
            upright[0] = 8;
            let values = Raw::from_vec(packing.order.values().to_vec(), &upright)?;
            let values = Array::<u8>::adopt(backend::transfer(values, x.device())?)?;
            let bytes = Array::<u8>::adopt(x.expanded(axis + 1)?)?;
            xp::minimum(bytes.lazy() & values, 1).eval()?.into_raw().reshaped(&shape)?
        }
    };
    resized(bits, axis, len)
}

crate::ops::signature::functions! {
    chapter extra;

    /// Packs each eight integers or bools along an axis into a uint8, with a 1 for each nonzero.
    ///
    /// With no axis, a is flattened. bitorder says which end of a byte the first element goes to.
    fn extra.packbits(
        a: Array, /, axis: Option<i64> = None, bitorder: Literal["big", "little"] = "big",
    ) -> Array {
        xp::packbits(a, xp::axis(axis).bitorder(xp::BitOrder::named(bitorder)?))
    }

    /// The bits of each uint8 as eight elements along an axis, each 0 or 1.
    ///
    /// With no axis, a is flattened. count is how many bits to give, with zeros beyond the last,
    /// or if negative how many to drop. bitorder says which end of a byte comes first.
    #[work(a.size().saturating_mul(8).max(count.product()))]
    fn extra.unpackbits(
        a: Array, /, axis: Option<i64> = None, count: Option<i64> = None,
        bitorder: Literal["big", "little"] = "big",
    ) -> Array {
        let along = xp::axis(axis);
        let options = match count {
            Some(count) => along.count(count),
            None => along.into(),
        };
        xp::unpackbits(a, options.bitorder(xp::BitOrder::named(bitorder)?))
    }
}
