//! netCDF files, classic and version 4, through `netcdf-reader`.

mod conventions;

use std::fs::File;
use std::sync::Arc;

use netcdf_reader::{
    FileStorage, NcFile, NcGroup, NcOpenOptions, NcReadable, NcSliceInfo, NcSliceInfoElem, NcType,
    NcVariable,
};

use super::chunks;
use super::dataset::{Part, Reader, Stored};
use super::fault::{damaged, from_io};
use super::format::Container;
use super::hdf5::{Hdf5, from_hdf5};
use crate::dtype::{DType, Element, with_element};
use crate::error::{Error, Result, bail};
use crate::raw::Raw;
use crate::stream::grid::{Grid, Region};

/// What version 4 puts before the name of a variable that shares it with an unrelated dimension.
const RENAMED: &str = "_nc4_non_coord_";

struct NetCdf {
    file: Arc<NcFile>,
    /// Version 4 is HDF5, and only that reader knows how the values are chunked.
    hdf5: Option<Hdf5>,
}

pub(super) fn open_classic(file: File) -> Result<Box<dyn Container>> {
    Ok(Box::new(NetCdf { file: read_metadata(file)?, hdf5: None }))
}

pub(super) fn open_version_4(hdf5: Hdf5) -> Result<Box<dyn Container>> {
    let file = read_metadata(hdf5.file.try_clone().map_err(from_io)?)?;
    Ok(Box::new(NetCdf { file, hdf5: Some(hdf5) }))
}

/// Opening by path would map the file, and every page read would count as our memory.
fn read_metadata(file: File) -> Result<Arc<NcFile>> {
    let storage = Arc::new(FileStorage::from_file(file).map_err(from_hdf5)?);
    let file = NcFile::from_storage_with_options(storage, NcOpenOptions::default());
    file.map(Arc::new).map_err(from_netcdf)
}

fn from_netcdf(error: netcdf_reader::Error) -> Error {
    match error {
        netcdf_reader::Error::Io(error) => from_io(error),
        _ => damaged(format_args!("the file is truncated, damaged or not supported: {error}")),
    }
}

impl Container for NetCdf {
    fn names(&mut self) -> Result<Vec<String>> {
        let root: &NcGroup = self.file.root_group().map_err(from_netcdf)?;
        let (mut names, mut groups) = (Vec::new(), vec![(String::new(), root)]);
        while let Some((prefix, group)) = groups.pop() {
            let own =
                group.variables.iter().map(|v| v.name.strip_prefix(RENAMED).unwrap_or(&v.name));
            names.extend(own.map(|name| format!("{prefix}{name}")));
            groups.extend(group.groups.iter().map(|g| (format!("{prefix}{}/", g.name), g)));
        }
        Ok(names)
    }

    fn array(&mut self, name: &str) -> Result<Option<Stored>> {
        let root = self.file.root_group().map_err(from_netcdf)?;
        let (group, leaf) = name.split_at(name.rfind('/').map_or(0, |slash| slash + 1));
        let renamed = format!("{group}{RENAMED}{leaf}");
        let name = if root.variable(&renamed).is_some() { &renamed } else { name };
        let Some(variable) = root.variable(name) else { return Ok(None) };
        let stored = match &self.hdf5 {
            None => classic(&self.file, variable)?,
            Some(hdf5) => {
                let Some(dataset) = hdf5.find(name)? else { return Ok(None) };
                // A variable may have fewer records than the dimension that it shares.
                hdf5.stored(dataset.with_padded_shape(&variable.shape()).map_err(from_hdf5)?)?
            }
        };
        conventions::apply(variable, stored).map(Some)
    }
}

fn classic(file: &Arc<NcFile>, variable: &NcVariable) -> Result<Stored> {
    let dtype = match variable.dtype() {
        NcType::Byte => DType::Int8,
        NcType::Short => DType::Int16,
        NcType::Int => DType::Int32,
        NcType::Int64 => DType::Int64,
        NcType::UByte => DType::UInt8,
        NcType::UShort => DType::UInt16,
        NcType::UInt => DType::UInt32,
        NcType::UInt64 => DType::UInt64,
        NcType::Float => DType::Float32,
        NcType::Double => DType::Float64,
        other => bail!(Format, "the dtype {other:?} is not supported"),
    };
    let shape = chunks::checked_shape(&variable.shape(), dtype)?;
    let grid = Grid::of_runs(&shape, (0..shape.len()).collect(), dtype);
    let reader = Classic { file: file.clone(), name: variable.name.clone(), dtype };
    // If the last slab is there, so is all that the header claims.
    if let Some(last) = grid.len().checked_sub(1).and_then(|index| grid.region(index)) {
        reader.read(&last)?;
    }
    Ok(Stored { dtype, grid, reader: Box::new(reader) })
}

struct Classic {
    file: Arc<NcFile>,
    name: String,
    dtype: DType,
}

impl Classic {
    fn read_as<T: Element + NcReadable>(&self, region: &Region) -> Result<Raw> {
        let selections = region
            .ranges()
            .map(|range| NcSliceInfoElem::Slice {
                start: range.start as u64,
                end: range.end as u64,
                step: 1,
            })
            .collect();
        let slice = self.file.read_variable_slice::<T>(&self.name, &NcSliceInfo { selections });
        Raw::from_vec(slice.map_err(from_netcdf)?.into_raw_vec_and_offset().0, &region.shape)
    }
}

impl Reader for Classic {
    fn read(&self, region: &Region) -> Result<Part> {
        let values = with_element!(
            self.dtype,
            [Int8 Int16 Int32 Int64 UInt8 UInt16 UInt32 UInt64 Float32 Float64],
            T => self.read_as::<T>(region)
        );
        Ok((values?, None))
    }
}
