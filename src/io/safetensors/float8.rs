//! Floats of 8 bits. `float32` holds every one of them exactly.

use safetensors::Dtype;

use crate::dtype::DType;
use crate::error::Result;
use crate::io::container::{Part, Reader, Stored};
use crate::storage::Raw;
use crate::stream::grid::Region;

/// The value of each byte.
pub(super) struct Float8([f32; 256]);

impl Float8 {
    pub(super) fn of(dtype: Dtype) -> Option<Float8> {
        let value: fn(u8) -> f32 = match dtype {
            // The upper half of a `float16`.
            Dtype::F8_E5M2 => |bits| half::f16::from_bits(u16::from(bits) << 8).to_f32(),
            Dtype::F8_E4M3 => {
                |bits| if bits & 0x7f == 0x7f { f32::NAN } else { finite(bits, 3, 7) }
            }
            Dtype::F8_E4M3FNUZ => |bits| if bits == 0x80 { f32::NAN } else { finite(bits, 3, 8) },
            Dtype::F8_E5M2FNUZ => |bits| if bits == 0x80 { f32::NAN } else { finite(bits, 2, 16) },
            Dtype::F8_E8M0 => |bits| match bits {
                0xff => f32::NAN,
                _ => libm::ldexpf(1.0, i32::from(bits) - 127),
            },
            _ => return None,
        };
        Some(Float8(std::array::from_fn(|bits| value(bits as u8))))
    }

    /// The floats that an array of bytes stands for.
    pub(super) fn widen(self, bytes: Stored) -> Stored {
        let reader = Box::new(Widening { bytes: bytes.reader, format: self });
        Stored { dtype: DType::Float32, grid: bytes.grid, reader }
    }
}

fn finite(bits: u8, fraction_bits: i32, bias: i32) -> f32 {
    let (exponent, fraction) = ((bits & 0x7f) >> fraction_bits, bits & ((1 << fraction_bits) - 1));
    let significand = fraction | u8::from(exponent > 0) << fraction_bits;
    let power = i32::from(exponent.max(1)) - bias - fraction_bits;
    let magnitude = libm::ldexpf(significand.into(), power);
    if bits & 0x80 == 0 { magnitude } else { -magnitude }
}

struct Widening {
    bytes: Box<dyn Reader>,
    format: Float8,
}

impl Reader for Widening {
    fn read(&self, region: &Region) -> Result<Part> {
        let (bytes, _) = self.bytes.read(region)?;
        let mut values = Raw::host_unfilled(DType::Float32, &region.shape)?;
        for (value, &bits) in values.elements_mut().iter_mut().zip(bytes.bytes()) {
            *value = self.format.0[usize::from(bits)];
        }
        Ok((values, None))
    }
}
