//! netCDF-4: the variables and dimensions that it makes of an HDF5 file.

use rust_hdf5::{DatatypeMessage, H5Dataset};

use crate::dtype::Scalar;
use crate::error::Result;
use crate::io::container::{Container, Part, Reader, Stored};
use crate::io::conventions::{self, Attribute, Attributes};
use crate::io::hdf5::{self, Hdf5, from_hdf5, is_mere_dimension};
use crate::storage::{Dims, Raw};
use crate::stream::grid::Region;

/// What goes before the name of a variable that shares it with an unrelated dimension.
const RENAMED: &str = "_nc4_non_coord_";

struct NetCdf(Hdf5);

pub(in crate::io) fn open(hdf5: Hdf5) -> Box<dyn Container> {
    Box::new(NetCdf(hdf5))
}

impl Container for NetCdf {
    fn names(&mut self) -> Result<Vec<String>> {
        let mut names = self.0.names()?;
        names.retain(
            |name| !matches!(self.0.find(name), Ok(Some(d)) if is_mere_dimension(&d.dataset)),
        );
        let own_name = |name: String| {
            let (group, leaf) = split_path(&name);
            format!("{group}{}", leaf.strip_prefix(RENAMED).unwrap_or(leaf))
        };
        Ok(names.into_iter().map(own_name).collect())
    }

    fn array(&mut self, name: &str) -> Result<Option<Stored>> {
        let (group, leaf) = split_path(name);
        let found = match self.0.find(&format!("{group}{RENAMED}{leaf}"))? {
            None => self.0.find(name)?,
            renamed => renamed,
        };
        let Some(found) = found.filter(|found| !is_mere_dimension(&found.dataset)) else {
            return Ok(None);
        };
        let (written, shape) =
            (found.dataset.shape().map_err(from_hdf5)?, self.shape(&found.dataset)?);
        let dataset = found.dataset.clone();
        let mut stored = hdf5::stored(found, &shape)?;
        if written != shape {
            let written = written.iter().map(|&len| len as usize).collect();
            stored.reader = Box::new(Padded { reader: stored.reader, written });
        }
        conventions::apply(&*dataset, stored).map(Some)
    }
}

fn split_path(name: &str) -> (&str, &str) {
    name.split_at(name.rfind('/').map_or(0, |slash| slash + 1))
}

/// An axis that can grow.
struct Unlimited {
    axis: usize,
    len: u64,
    /// Files from before netCDF 4.6 number only the axes of coordinates.
    dimension: Option<i64>,
}

fn unlimited_axes(dataset: &H5Dataset) -> Result<Vec<Unlimited>> {
    let integers = |name| dataset.attr(name).and_then(|numbers| numbers.read_numeric_as::<i64>());
    let dimensions = integers("_Netcdf4Coordinates").or_else(|_| integers("_Netcdf4Dimid"));
    let dimensions = dimensions.unwrap_or_default();
    let (shape, most) =
        (dataset.shape().map_err(from_hdf5)?, dataset.max_shape().map_err(from_hdf5)?);
    let axes = shape.into_iter().zip(most).enumerate().filter(|(_, (_, most))| most.is_none());
    let unlimited =
        |(axis, (len, _))| Unlimited { axis, len, dimension: dimensions.get(axis).copied() };
    Ok(axes.map(unlimited).collect())
}

impl NetCdf {
    /// An unlimited dimension is as long as the longest variable on it.
    fn shape(&self, dataset: &H5Dataset) -> Result<Vec<u64>> {
        let (mut shape, own) = (dataset.shape().map_err(from_hdf5)?, unlimited_axes(dataset)?);
        if own.is_empty() {
            return Ok(shape);
        }
        let (mut all, mut dimension_count) = (Vec::new(), 0);
        for other in self.0.readable_datasets()? {
            let axes = unlimited_axes(&other)?;
            let is_dimension = hdf5::text(&other, "CLASS").is_some_and(|c| c == "DIMENSION_SCALE");
            dimension_count += usize::from(is_dimension && axes.iter().any(|a| a.axis == 0));
            all.extend(axes);
        }
        for Unlimited { axis, len, dimension } in own {
            let is_same = |other: &&Unlimited| {
                dimension_count == 1 || dimension.is_some() && other.dimension == dimension
            };
            shape[axis] = all.iter().filter(is_same).fold(len, |most, other| most.max(other.len));
        }
        Ok(shape)
    }
}

impl Attributes for H5Dataset {
    const HAS_DEFAULT_FILL: bool = true;

    fn get(&self, name: &str) -> Result<Option<Attribute>> {
        fn numbers(values: Vec<impl Into<Scalar>>) -> Attribute {
            Attribute::Numbers(values.into_iter().map(Into::into).collect())
        }
        let read = || {
            if !self.attr_names()?.iter().any(|other| other == name) {
                return Ok(None);
            }
            let attribute = self.attr(name)?;
            let datatype = match attribute.datatype()? {
                DatatypeMessage::Enum { base, .. } => *base,
                other => other,
            };
            Ok(Some(match datatype {
                _ if attribute.is_null()? => Attribute::Numbers(Vec::new()),
                DatatypeMessage::FloatingPoint { size: ..=4, .. } => {
                    Attribute::Singles(attribute.read_numeric_as()?)
                }
                DatatypeMessage::FloatingPoint { .. } => {
                    numbers(attribute.read_numeric_as::<f64>()?)
                }
                DatatypeMessage::FixedPoint { signed: true, .. } => {
                    numbers(attribute.read_numeric_as::<i64>()?)
                }
                DatatypeMessage::FixedPoint { .. } => numbers(attribute.read_numeric_as::<u64>()?),
                _ => Attribute::Text(attribute.read_strings_lossy().unwrap_or_default().join(" ")),
            }))
        };
        read().map_err(from_hdf5)
    }
}

/// A variable with fewer records than its dimension. The others are missing, whatever its fill.
struct Padded {
    reader: Box<dyn Reader>,
    written: Dims,
}

impl Reader for Padded {
    fn read(&self, region: &Region) -> Result<Part> {
        let clipped = region.ranges().zip(&self.written).map(|(range, &end)| {
            (range.start.min(end), range.end.min(end).saturating_sub(range.start))
        });
        let (start, shape) = clipped.unzip();
        let written = Region { start, shape };
        let (values, _) = self.reader.read(&written)?;
        if written == *region {
            return Ok((values, None));
        }
        let filled = |value: Raw, dtype| value.broadcast_to(&region.shape)?.copy_as(dtype);
        let mut padded = filled(Raw::from_element(f64::NAN), values.dtype())?;
        let mut mask = filled(Raw::from_element(true), crate::DType::Bool)?;
        let front = Region::whole(&written.shape);
        front.write(&mut padded, &values)?;
        front.write(&mut mask, &Raw::from_element(false))?;
        Ok((padded, Some(mask)))
    }
}
