//! Filters, which rearrange or re-express values. The arithmetic is that of numcodecs, to the bit.

use num_traits::{Float, WrappingAdd};
use serde_json::Value;

use super::codec::{self, Codec};
use super::json::malformed;
use super::metadata::element_type;
use crate::backend::host::swap_bytes;
use crate::dtype::{Class, DType, Element, Scalar, with_element};
use crate::error::{Result, bail};
use crate::io::dense;
use crate::storage::Raw;

/// What bytes stand for.
#[derive(Clone, Copy)]
pub(super) struct Kind {
    pub dtype: DType,
    pub is_big_endian: bool,
}

impl Kind {
    pub(super) fn native(dtype: DType) -> Kind {
        Kind { dtype, is_big_endian: cfg!(target_endian = "big") }
    }

    pub(super) fn has_order_of(self, other: Kind) -> bool {
        self.dtype.size() == 1 || self.is_big_endian == other.is_big_endian
    }

    pub(super) fn is_native(self) -> bool {
        self.has_order_of(Kind::native(self.dtype))
    }

    fn or_given(self, setting: &Value) -> Result<Kind> {
        if setting.is_null() {
            return Ok(self);
        }
        element_type(setting).map(|(dtype, is_big_endian)| Kind { dtype, is_big_endian })
    }

    /// Swaps bytes between this kind's order and the machine's.
    fn reorder(self, bytes: &mut [u8]) {
        if !self.is_native() {
            swap_bytes(bytes, self.dtype);
        }
    }

    fn read(self, bytes: &[u8]) -> Result<Raw> {
        dense::from_bytes(self.dtype, &[bytes.len() / self.dtype.size()], |buffer| {
            codec::copy(bytes, buffer).map(|_| self.reorder(buffer))
        })
    }

    fn write(self, values: &Raw, out: &mut [u8]) -> Result<usize> {
        let len = codec::copy(values.contiguous_as(self.dtype)?.bytes(), out)?;
        self.reorder(&mut out[..len]);
        Ok(len)
    }
}

pub(super) fn swapping(dtype: DType, len: usize) -> Codec {
    Codec::new(len, move |bytes, out| {
        codec::copy(bytes, out).inspect(|&len| swap_bytes(&mut out[..len], dtype))
    })
}

/// The first byte of every element, then the second of each, and so on.
pub(super) fn shuffle(settings: &Value, kind: Kind, len: usize) -> Codec {
    let size =
        settings["elementsize"].as_u64().map_or(kind.dtype.size(), |size| size as usize).max(1);
    Codec::new(len, move |bytes, out| {
        if !bytes.len().is_multiple_of(size) {
            bail!(Format, "{} bytes are not whole elements of {size}", bytes.len());
        }
        let out = codec::room(out, bytes.len())?;
        for (place, plane) in bytes.chunks((bytes.len() / size).max(1)).enumerate() {
            out.chunks_exact_mut(size)
                .zip(plane)
                .for_each(|(element, &byte)| element[place] = byte);
        }
        Ok(bytes.len())
    })
}

type Transform = Box<dyn Fn(Raw) -> Result<Raw> + Send + Sync>;

/// A filter that is given `len` bytes of `kind`, which becomes the kind that it gives.
pub(super) fn of_values(
    name: &str,
    settings: &Value,
    kind: &mut Kind,
    len: usize,
) -> Result<Codec> {
    if name == "packbits" {
        *kind = Kind::native(DType::UInt8);
        return Ok(Codec::new(1 + len.div_ceil(8), unpack_bits));
    }
    let [decoded, encoded] =
        if name == "astype" { ["decode_dtype", "encode_dtype"] } else { ["dtype", "astype"] };
    let decoded = kind.or_given(&settings[decoded])?;
    let encoded = decoded.or_given(&settings[encoded])?;
    let is_real = [decoded, encoded].iter().all(|kind| Class::RealValued.contains(kind.dtype));
    let number = |key: &str| settings[key].as_f64().ok_or_else(|| malformed(key, &settings[key]));
    let transform: Transform = match name {
        "astype"
            if encoded.dtype.real() == encoded.dtype || decoded.dtype.real() != decoded.dtype =>
        {
            Box::new(Ok)
        }
        "quantize" if is_real => Box::new(Ok),
        "delta" if is_real => Box::new(move |steps| accumulate(&steps, decoded.dtype)),
        "fixedscaleoffset" if is_real => {
            let (scale, offset) = (number("scale")?, number("offset")?);
            Box::new(move |scaled| unscale(&scaled, scale, offset))
        }
        _ => bail!(Format, "the filter {name:?} is not supported for {}", decoded.dtype),
    };
    *kind = encoded;
    let encoded_len = (len / decoded.dtype.size()).saturating_mul(encoded.dtype.size());
    Ok(Codec::new(encoded_len, move |bytes, out| {
        decoded.write(&transform(encoded.read(bytes)?)?, out)
    }))
}

/// The first byte says how many bits of the last are padding.
fn unpack_bits(bytes: &[u8], out: &mut [u8]) -> Result<usize> {
    let Some((&padding, bits)) = bytes.split_first() else { return Ok(0) };
    let out = codec::room(out, (8 * bits.len()).saturating_sub(padding.into()))?;
    for (place, flag) in out.iter_mut().enumerate() {
        *flag = bits[place / 8] >> (7 - place % 8) & 1;
    }
    Ok(out.len())
}

/// Running sums from left to right. Our own scan would be more accurate, and so not undo the filter.
fn accumulate(steps: &Raw, dtype: DType) -> Result<Raw> {
    fn run<T: Element>(values: &mut Raw, add: impl Fn(T, T) -> T) {
        let values = values.elements_mut::<T>();
        for place in 1..values.len() {
            values[place] = add(values[place - 1], values[place]);
        }
    }
    let dtype = match steps.dtype().promote(dtype) {
        Ok(common) => common,
        Err(_) if Class::Integer.contains(dtype) && Class::Integer.contains(steps.dtype()) => dtype,
        Err(_) => DType::Float64,
    };
    let mut sums = steps.copy_as(dtype)?;
    if Class::Integer.contains(dtype) {
        with_element!(dtype, integers, T => run::<T>(&mut sums, |a, b| WrappingAdd::wrapping_add(&a, &b)));
    } else {
        with_element!(dtype, [Float16 BFloat16 Float32 Float64], T => run::<T>(&mut sums, |a, b| a + b));
    }
    Ok(sums)
}

fn unscale(scaled: &Raw, scale: f64, offset: f64) -> Result<Raw> {
    fn run<T: Element + Float>(values: &mut Raw, scale: f64, offset: f64) -> Result<()> {
        let (scale, offset) = (Scalar::Real(scale).cast::<T>()?, Scalar::Real(offset).cast::<T>()?);
        values.elements_mut::<T>().iter_mut().for_each(|value| *value = *value / scale + offset);
        Ok(())
    }
    let is_integer = Class::Integer.contains(scaled.dtype());
    let mut values = scaled.copy_as(if is_integer { DType::Float64 } else { scaled.dtype() })?;
    with_element!(
        values.dtype(), [Float16 BFloat16 Float32 Float64], T => run::<T>(&mut values, scale, offset)?
    );
    Ok(values)
}
