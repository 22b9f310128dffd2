//! The attributes that say which values are missing, and how the others are packed.

use netcdf_reader::{NcAttrValue, NcVariable};

use crate::dtype::{Class, DType, Element, with_element};
use crate::error::{Result, bail};
use crate::io::dataset::{Part, Reader, Stored};
use crate::raw::Raw;
use crate::stream::grid::Region;

/// The same array with its missing values marked and its packed ones unpacked.
pub(super) fn apply(variable: &NcVariable, stored: Stored) -> Result<Stored> {
    if !Class::RealValued.contains(stored.dtype) || stored.dtype.is_half() {
        return Ok(stored);
    }
    let packed = with_signedness(variable, stored.dtype);
    let as_stored = |name: &str| -> Result<Option<Raw>> {
        attribute(variable, name)?
            .map(|values| comparable(&values, stored.dtype, packed))
            .transpose()
    };
    let (fill, missing) = (as_stored("_FillValue")?, as_stored("missing_value")?);
    let (least, greatest) = match as_stored("valid_range")? {
        Some(range) if range.size() == 2 => {
            (Some(range.clone().narrowed(0, 0..1)), Some(range.narrowed(0, 1..2)))
        }
        _ => (as_stored("valid_min")?, as_stored("valid_max")?),
    };
    let declares_missing = [&fill, &missing, &least, &greatest].iter().any(|rule| rule.is_some());
    let fill = fill.or(default_fill(stored.dtype).map(|fill| fill.cast(packed)).transpose()?);

    let (scale, offset) =
        (attribute(variable, "scale_factor")?, attribute(variable, "add_offset")?);
    let factors = || scale.iter().chain(&offset);
    let is_single = factors().all(|factor| factor.dtype() == DType::Float32)
        && (packed.size() <= 2 || packed == DType::Float32);
    let dtype = match factors().count() {
        0 if declares_missing && Class::Integer.contains(packed) => DType::Float64,
        0 => packed,
        _ if is_single => DType::Float32,
        _ => DType::Float64,
    };
    let unpacked = |factor: Option<Raw>| factor.map(|f| f.cast(dtype)).transpose();
    let reader = Unpacking {
        stored: stored.reader,
        packed,
        dtype,
        markers: fill.into_iter().chain(missing).collect(),
        least,
        greatest,
        scale: unpacked(scale)?,
        offset: unpacked(offset)?,
    };
    Ok(Stored { dtype, grid: stored.grid, reader: Box::new(reader) })
}

/// Classic files have no unsigned types, and mark a signed one instead.
fn with_signedness(variable: &NcVariable, dtype: DType) -> DType {
    let mark = variable.attribute("_Unsigned").and_then(|mark| mark.value.as_string());
    let is_unsigned = mark.is_some_and(|mark| mark.eq_ignore_ascii_case("true"));
    match dtype {
        DType::Int8 if is_unsigned => DType::UInt8,
        DType::Int16 if is_unsigned => DType::UInt16,
        DType::Int32 if is_unsigned => DType::UInt32,
        DType::Int64 if is_unsigned => DType::UInt64,
        _ => dtype,
    }
}

/// What netCDF puts where nothing was written. Bytes have too few values to spare one.
fn default_fill(dtype: DType) -> Option<Raw> {
    const FLOAT: f64 = 9.969_209_968_386_869e36;
    Some(match dtype {
        DType::Int16 => vector(&[i16::MIN + 1]),
        DType::Int32 => vector(&[i32::MIN + 1]),
        DType::Int64 => vector(&[i64::MIN + 2]),
        DType::UInt16 => vector(&[u16::MAX]),
        DType::UInt32 => vector(&[u32::MAX]),
        DType::UInt64 => vector(&[u64::MAX - 1]),
        DType::Float32 => vector(&[FLOAT as f32]),
        DType::Float64 => vector(&[FLOAT]),
        _ => return None,
    })
}

fn vector<T: Element>(values: &[T]) -> Raw {
    Raw::from_vec(values.to_vec(), &[values.len()]).expect("the values fill their own length")
}

/// The numbers of an attribute. Text that spells one counts, since some programs write that.
fn attribute(variable: &NcVariable, name: &str) -> Result<Option<Raw>> {
    let Some(attribute) = variable.attribute(name) else { return Ok(None) };
    let values = match &attribute.value {
        NcAttrValue::Bytes(values) => vector(values),
        NcAttrValue::Shorts(values) => vector(values),
        NcAttrValue::Ints(values) => vector(values),
        NcAttrValue::Int64s(values) => vector(values),
        NcAttrValue::UBytes(values) => vector(values),
        NcAttrValue::UShorts(values) => vector(values),
        NcAttrValue::UInts(values) => vector(values),
        NcAttrValue::UInt64s(values) => vector(values),
        NcAttrValue::Floats(values) => vector(values),
        NcAttrValue::Doubles(values) => vector(values),
        other => match other.as_string().and_then(|text| text.trim().parse::<f64>().ok()) {
            Some(number) => vector(&[number]),
            None => bail!(Format, "the attribute {name} of {:?} is not a number", variable.name),
        },
    };
    Ok((values.size() > 0).then_some(values))
}

/// An attribute in the dtype of the values. It is empty if that is an integer dtype which cannot
/// hold it, so that a marker of 1e20 or NaN does not turn into some valid integer.
fn comparable(values: &Raw, stored: DType, packed: DType) -> Result<Raw> {
    let cast = values.cast(packed)?;
    let (before, after) = (values.cast(DType::Float64)?, cast.cast(DType::Float64)?);
    let is_faithful = values.dtype() == stored
        || Class::RealFloating.contains(packed)
        || before.elements::<f64>() == after.elements::<f64>();
    Ok(if is_faithful { cast } else { cast.narrowed(0, 0..0) })
}

/// The attributes are vectors: the markers and bounds of `packed`, and the factors of `dtype`.
struct Unpacking {
    stored: Box<dyn Reader>,
    packed: DType,
    dtype: DType,
    markers: Vec<Raw>,
    least: Option<Raw>,
    greatest: Option<Raw>,
    scale: Option<Raw>,
    offset: Option<Raw>,
}

fn first<T: Element>(attribute: &Option<Raw>) -> Option<T> {
    attribute.as_ref().and_then(|values| values.elements().first().copied())
}

impl Unpacking {
    fn find_missing<T: Element + PartialOrd>(&self, values: &Raw) -> Result<Option<Raw>> {
        fn mark<T: Element>(mask: &mut Raw, values: &Raw, is_missing: impl Fn(T) -> bool) {
            let pairs = mask.elements_mut::<bool>().iter_mut().zip(values.elements());
            pairs.for_each(|(flag, &value)| *flag |= is_missing(value));
        }
        let is_nan = |value: T| value.partial_cmp(&value).is_none();
        let mut mask = Raw::zeros(DType::Bool, values.shape())?;
        for &marker in self.markers.iter().flat_map(Raw::elements::<T>) {
            match is_nan(marker) {
                true => mark(&mut mask, values, is_nan),
                false => mark(&mut mask, values, |value: T| value == marker),
            }
        }
        if let Some(least) = first::<T>(&self.least) {
            mark(&mut mask, values, |value: T| value < least);
        }
        if let Some(greatest) = first::<T>(&self.greatest) {
            mark(&mut mask, values, |value: T| value > greatest);
        }
        Ok(mask.elements::<bool>().contains(&true).then_some(mask))
    }

    fn unpack<T: Element + num_traits::Float>(
        &self,
        values: &mut Raw,
        missing: Option<&Raw>,
    ) -> Result<()> {
        values.make_mut()?;
        let values = values.elements_mut::<T>();
        if let Some(scale) = first::<T>(&self.scale) {
            values.iter_mut().for_each(|value| *value = *value * scale);
        }
        if let Some(offset) = first::<T>(&self.offset) {
            values.iter_mut().for_each(|value| *value = *value + offset);
        }
        for (value, &is_missing) in values.iter_mut().zip(missing.map_or(&[][..], Raw::elements)) {
            *value = if is_missing { T::nan() } else { *value };
        }
        Ok(())
    }
}

impl Reader for Unpacking {
    fn read(&self, region: &Region) -> Result<Part> {
        let packed = self.stored.read(region)?.0.bitcast(self.packed)?.contiguous()?;
        let missing = with_element!(
            self.packed,
            [Int8 Int16 Int32 Int64 UInt8 UInt16 UInt32 UInt64 Float32 Float64],
            T => self.find_missing::<T>(&packed)?
        );
        let mut values = packed.contiguous_as(self.dtype)?;
        // With no other handle left, the values change in place.
        drop(packed);
        match self.dtype {
            DType::Float32 => self.unpack::<f32>(&mut values, missing.as_ref())?,
            DType::Float64 => self.unpack::<f64>(&mut values, missing.as_ref())?,
            _ => {}
        }
        Ok((values, missing))
    }
}
