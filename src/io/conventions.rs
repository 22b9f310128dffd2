//! netCDF's attributes that say which values are missing, and how the others are packed. xarray
//! writes the same ones to Zarr.

use super::container::{Part, Reader, Stored};
use super::missing;
use crate::dtype::{Class, DType, Element, Scalar, with_element};
use crate::error::{Result, bail};
use crate::storage::{Raw, memory};
use crate::stream::grid::Region;

pub(super) enum Attribute {
    /// Floats of at most 32 bits, which ask for unpacking in `float32`.
    #[cfg_attr(not(feature = "netcdf"), expect(dead_code, reason = "JSON has one kind of float"))]
    Singles(Vec<f32>),
    Numbers(Vec<Scalar>),
    Text(String),
}

impl Attribute {
    /// Text that spells numbers counts, since some programs write `"-9999.f"`. Other text has none.
    fn numbers(self) -> Vec<Scalar> {
        let spelt = |word: &str| {
            let real = |word: &str| word.parse().map(Scalar::Real);
            let number = word.parse().map(Scalar::Int).or_else(|_| real(word));
            number.or_else(|_| real(word.trim_end_matches(['f', 'F']))).ok()
        };
        match self {
            Attribute::Singles(values) => values.into_iter().map(Scalar::from).collect(),
            Attribute::Numbers(values) => values,
            Attribute::Text(text) => {
                let words = text.split([',', ' ', '\0']).filter(|word| !word.is_empty());
                words.map(spelt).collect::<Option<_>>().unwrap_or_default()
            }
        }
    }
}

/// The attributes of one array.
pub(super) trait Attributes {
    /// Whether netCDF's default fill stands in for an absent `_FillValue`.
    const HAS_DEFAULT_FILL: bool;

    fn get(&self, name: &str) -> Result<Option<Attribute>>;
}

/// The same array with its missing values marked and its packed ones unpacked.
pub(super) fn apply<A: Attributes>(attributes: &A, stored: Stored) -> Result<Stored> {
    if !Class::RealValued.contains(stored.dtype) {
        return Ok(stored);
    }
    let packed = with_signedness(attributes.get("_Unsigned")?, stored.dtype);
    let numbers = |name| Ok(attributes.get(name)?.map(Attribute::numbers).unwrap_or_default());
    let as_packed = |number: &Scalar| comparable(*number, stored.dtype, packed);

    let (fill, others): (Vec<_>, Vec<_>) = (numbers("_FillValue")?, numbers("missing_value")?);
    let (least, greatest) = match numbers("valid_range")?[..] {
        // A range of which one end does not suit the stored type is in other units.
        [least, greatest] => as_packed(&least).zip(as_packed(&greatest)).unzip(),
        _ => (
            numbers("valid_min")?.first().and_then(as_packed),
            numbers("valid_max")?.first().and_then(as_packed),
        ),
    };
    let declares_missing =
        !fill.is_empty() || !others.is_empty() || least.is_some() || greatest.is_some();
    let default = default_fill(stored.dtype).filter(|_| A::HAS_DEFAULT_FILL && fill.is_empty());
    // xarray writes NaT, among dates and durations, as the least integer.
    let not_a_time = (stored.dtype == DType::Int64 && attributes.get("units")?.is_some())
        .then_some(Scalar::from(i64::MIN));
    let markers = fill.iter().chain(&others).chain(&default).chain(&not_a_time);
    let markers = markers.filter_map(as_packed);
    let markers = memory::try_collect(markers.map(Ok))?;

    let (scale, offset) = (factor(attributes, "scale_factor")?, factor(attributes, "add_offset")?);
    let is_single = scale.iter().chain(&offset).all(|factor| factor.is_single)
        && (packed.size() <= 2 || packed == DType::Float32);
    let (scale, offset) = (scale.map(|factor| factor.value), offset.map(|factor| factor.value));
    let is_integer = Class::Integer.contains(packed);
    let is_identity = scale.is_none_or(|scale| scale == 1.0) && offset.is_none_or(|add| add == 0.0);
    let dtype = match (scale, offset) {
        // No float holds all integers of 64 bits.
        _ if is_integer && packed.size() == 8 && is_identity => packed,
        (None, None) if is_integer && declares_missing => DType::Float64,
        (None, None) => packed,
        _ if is_single => DType::Float32,
        _ => DType::Float64,
    };
    let reader =
        Unpacking { stored: stored.reader, packed, dtype, markers, least, greatest, scale, offset };
    Ok(Stored { dtype, grid: stored.grid, reader: Box::new(reader) })
}

/// Classic files have no unsigned types, and OPeNDAP no signed byte, so they mark the other one.
fn with_signedness(mark: Option<Attribute>, dtype: DType) -> DType {
    use DType::*;
    let Some(Attribute::Text(mark)) = mark else { return dtype };
    let pairs = [(Int8, UInt8), (Int16, UInt16), (Int32, UInt32), (Int64, UInt64)];
    match pairs.into_iter().find(|&(signed, unsigned)| dtype == signed || dtype == unsigned) {
        Some((_, unsigned)) if mark.eq_ignore_ascii_case("true") => unsigned,
        Some((signed, _)) if mark.eq_ignore_ascii_case("false") => signed,
        _ => dtype,
    }
}

/// What netCDF puts where nothing was written. Bytes have too few values to spare one.
fn default_fill(dtype: DType) -> Option<Scalar> {
    Some(match dtype {
        DType::Int16 => (i16::MIN + 1).into(),
        DType::Int32 => (i32::MIN + 1).into(),
        DType::Int64 => (i64::MIN + 2).into(),
        DType::UInt16 => u16::MAX.into(),
        DType::UInt32 => u32::MAX.into(),
        DType::UInt64 => (u64::MAX - 1).into(),
        DType::Float32 | DType::Float64 => 9.969_209_968_386_869e36.into(),
        _ => return None,
    })
}

struct Factor {
    value: f64,
    is_single: bool,
}

fn factor(attributes: &impl Attributes, name: &str) -> Result<Option<Factor>> {
    let Some(attribute) = attributes.get(name)? else { return Ok(None) };
    let is_single = matches!(attribute, Attribute::Singles(_));
    match attribute.numbers()[..] {
        [number] => Ok(Some(Factor { value: number.cast()?, is_single })),
        _ => bail!(Format, "the attribute {name} is not one number"),
    }
}

/// A number as a value of `packed`. There is none if that is an integer dtype which cannot hold it,
/// so that a marker of 1e20 or NaN does not turn into some valid integer.
fn comparable(number: Scalar, stored: DType, packed: DType) -> Option<Scalar> {
    let (Some(as_stored), Some((least, greatest))) =
        (stored.integer_range(), packed.integer_range())
    else {
        return Some(number);
    };
    let integer = match number {
        Scalar::Int(integer) => integer,
        Scalar::Real(real) if real.fract() == 0.0 => real as i128,
        _ => return None,
    };
    // With `_Unsigned`, a marker of the stored type stands for its bits.
    (least.min(as_stored.0)..=greatest.max(as_stored.1))
        .contains(&integer)
        .then(|| Scalar::Int((integer - least).rem_euclid(greatest - least + 1) + least))
}

struct Unpacking {
    stored: Box<dyn Reader>,
    packed: DType,
    dtype: DType,
    markers: Vec<Scalar>,
    least: Option<Scalar>,
    greatest: Option<Scalar>,
    scale: Option<f64>,
    offset: Option<f64>,
}

impl Unpacking {
    fn mark_missing<T: Element + PartialOrd>(&self, values: &Raw, mask: &mut Raw) -> Result<()> {
        fn mark<T: Element>(mask: &mut Raw, values: &Raw, is_missing: impl Fn(T) -> bool) {
            let pairs = mask.elements_mut::<bool>().iter_mut().zip(values.elements());
            pairs.for_each(|(flag, &value)| *flag |= is_missing(value));
        }
        let is_nan = |value: T| value.partial_cmp(&value).is_none();
        for marker in &self.markers {
            match marker.cast::<T>()? {
                marker if is_nan(marker) => mark(mask, values, is_nan),
                marker => mark(mask, values, |value: T| value == marker),
            }
        }
        if let Some(least) = self.least.map(Scalar::cast::<T>).transpose()? {
            mark(mask, values, |value: T| value < least);
        }
        if let Some(greatest) = self.greatest.map(Scalar::cast::<T>).transpose()? {
            mark(mask, values, |value: T| value > greatest);
        }
        Ok(())
    }

    fn unpack<T: Element + num_traits::Float>(
        &self,
        values: &mut Raw,
        mask: Option<&Raw>,
    ) -> Result<()> {
        values.make_mut()?;
        let values = values.elements_mut::<T>();
        if let Some(scale) = self.scale {
            let scale = Scalar::Real(scale).cast::<T>()?;
            values.iter_mut().for_each(|value| *value = *value * scale);
        }
        if let Some(offset) = self.offset {
            let offset = Scalar::Real(offset).cast::<T>()?;
            values.iter_mut().for_each(|value| *value = *value + offset);
        }
        if let Some(mask) = mask {
            missing::blank(values, mask);
        }
        Ok(())
    }
}

impl Reader for Unpacking {
    fn read(&self, region: &Region) -> Result<Part> {
        let (stored, mask) = self.stored.read(region)?;
        let packed = stored.bitcast(self.packed)?.contiguous()?;
        let mut mask = mask.map_or_else(|| Raw::host_zeros(DType::Bool, &region.shape), Ok)?;
        with_element!(
            self.packed,
            [Int8 Int16 Int32 Int64 UInt8 UInt16 UInt32 UInt64 Float16 BFloat16 Float32 Float64],
            T => self.mark_missing::<T>(&packed, &mut mask)?
        );
        let mask = mask.elements::<bool>().contains(&true).then_some(mask);
        let mut values = packed.contiguous_as(self.dtype)?;
        // With no other handle left, the values change in place.
        drop((stored, packed));
        if Class::RealFloating.contains(self.dtype) {
            with_element!(
                self.dtype,
                [Float16 BFloat16 Float32 Float64],
                T => self.unpack::<T>(&mut values, mask.as_ref())?
            );
        }
        Ok((values, mask))
    }
}
