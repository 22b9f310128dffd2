//! Which HDF5 types are numbers, and of what dtype.

use rust_hdf5::{ByteOrder, DatatypeMessage, FloatNormalization, H5Dataset};

use super::{from_hdf5, text};
use crate::dtype::DType;
use crate::error::{Result, bail};

#[derive(Clone, Copy)]
pub(super) struct ElementType {
    pub dtype: DType,
    /// Whether the stored bits are those of the dtype, in either byte order.
    pub has_same_bits: bool,
}

pub(super) fn element_type(dataset: &H5Dataset) -> Result<ElementType> {
    let datatype = dataset.datatype().map_err(from_hdf5)?;
    // PyTables stores bool as a field of bits, which to anyone else is a number.
    if matches!(datatype, DatatypeMessage::BitField { size: 1, bit_offset: 0, .. })
        && text(dataset, "CLASS").is_some_and(|class| class.ends_with("ARRAY"))
    {
        return Ok(ElementType { dtype: DType::Bool, has_same_bits: true });
    }
    let Some(element) = numeric_type(&datatype) else {
        let description: String = datatype.to_string().chars().take(200).collect();
        bail!(Format, "the dtype {description} is not supported");
    };
    Ok(element)
}

fn named(kind: &str, size: u32) -> Option<DType> {
    DType::from_name(&format!("{kind}{}", 8 * u64::from(size)))
}

fn numeric_type(datatype: &DatatypeMessage) -> Option<ElementType> {
    let plain = |dtype| ElementType { dtype, has_same_bits: true };
    match *datatype {
        DatatypeMessage::FixedPoint { size, signed, bit_precision, .. } => Some(ElementType {
            dtype: named(if signed { "int" } else { "uint" }, size)?,
            has_same_bits: u32::from(bit_precision) == 8 * size,
        }),
        DatatypeMessage::BitField { size, bit_precision, .. } => {
            named("uint", size).filter(|_| u32::from(bit_precision) == 8 * size).map(plain)
        }
        DatatypeMessage::FloatingPoint { byte_order: ByteOrder::Vax, .. } => None,
        DatatypeMessage::FloatingPoint { size, .. } if datatype.ieee_format().is_some() => {
            named("float", size).map(plain)
        }
        DatatypeMessage::FloatingPoint {
            size: size @ ..=8,
            exponent_size: exponent_size @ 1..=10,
            mantissa_size: mantissa_size @ ..=52,
            exponent_bias: bias @ 1..=1023,
            normalization: FloatNormalization::Implied,
            ..
        } => {
            // Within these bounds, `float64` holds every value.
            let is_brain = (size, exponent_size, mantissa_size, bias) == (2, 8, 7, 127);
            let dtype = if is_brain { DType::BFloat16 } else { DType::Float64 };
            Some(ElementType { dtype, has_same_bits: false })
        }
        // h5py stores bool as an enumeration, and a complex number as a pair.
        DatatypeMessage::Enum { ref base, ref members } => {
            let members: Vec<_> = members.iter().map(|m| (m.name.as_str(), &m.value[..])).collect();
            let is_bool = matches!(members[..], [("FALSE", [0]), ("TRUE", [1])]);
            let base = numeric_type(base).filter(|base| base.has_same_bits)?;
            Some(if is_bool { plain(DType::Bool) } else { base })
        }
        DatatypeMessage::Compound { size, ref members } => {
            let [real, imaginary] = &members[..] else { return None };
            let part = numeric_type(&real.datatype).filter(|part| part.has_same_bits)?.dtype;
            let is_complex = (real.name.as_str(), imaginary.name.as_str()) == ("r", "i")
                && real.datatype == imaginary.datatype
                && matches!(part, DType::Float32 | DType::Float64)
                && [real.offset, imaginary.offset, size].map(|at| at as usize)
                    == [0, part.size(), 2 * part.size()];
            is_complex.then(|| plain(part.complex()))
        }
        _ => None,
    }
}
