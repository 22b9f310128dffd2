//! HDF5 files, through `hdf5-reader`.

use std::collections::{HashSet, VecDeque};
use std::fs::File;
use std::sync::Arc;

use hdf5_reader::error::Error as Hdf5Error;
use hdf5_reader::messages::HdfMessage;
use hdf5_reader::messages::layout::{ChunkIndexing, DataLayout};
use hdf5_reader::{
    ByteOrder, Dataset, Datatype, FileStorage, H5Type, Hdf5File, OpenOptions, SliceInfo,
    SliceInfoElem,
};
use num_complex::Complex;

use super::chunks;
use super::dataset::{Part, Reader, Stored};
use super::dense::{Arrangement, Dense};
use super::fault::{self, damaged, from_io};
use super::format::{Container, with_feature};
use crate::dtype::{Class, DType, Element};
use crate::engine::bytes::swap_bytes;
use crate::error::{Error, Result, bail};
use crate::raw::Raw;
use crate::stream::grid::{self, Region};

/// How many datasets are looked at for the marks of an old netCDF-4 file.
const MOST_PROBED: usize = 64;

pub(super) struct Hdf5 {
    pub file: Arc<File>,
    len: u64,
    root: Hdf5File,
}

/// Opens a file as netCDF-4 if it is that, since its values then need unpacking.
pub(super) fn open(file: File) -> Result<Box<dyn Container>> {
    let len = file.metadata().map_err(from_io)?.len();
    let storage = FileStorage::from_file(file.try_clone().map_err(from_io)?).map_err(from_hdf5)?;
    // Slabs are whole chunks, so none is read twice.
    let options = OpenOptions::default()
        .with_chunk_cache_bytes(0)
        .with_max_chunk_bytes(chunks::MOST_CHUNK_BYTES);
    let root =
        Hdf5File::from_storage_with_options(Arc::new(storage), options).map_err(from_hdf5)?;
    fault::require_bytes("its content", root.superblock().eof_address.into(), len)?;
    let hdf5 = Hdf5 { file: Arc::new(file), len, root };
    if hdf5.is_netcdf() {
        return with_feature!("netcdf", "netCDF", super::netcdf::open_version_4(hdf5));
    }
    Ok(Box::new(hdf5))
}

pub(super) fn from_hdf5(error: Hdf5Error) -> Error {
    match error {
        Hdf5Error::Io(error) => from_io(error),
        Hdf5Error::UnexpectedEof { .. } => damaged(format_args!("the file is truncated: {error}")),
        _ => damaged(format_args!("the file is damaged or not supported: {error}")),
    }
}

fn is_not_found(error: &Hdf5Error) -> bool {
    match error {
        Hdf5Error::Context { source, .. } => is_not_found(source),
        _ => matches!(error, Hdf5Error::DatasetNotFound(_) | Hdf5Error::GroupNotFound(_)),
    }
}

impl Hdf5 {
    fn is_netcdf(&self) -> bool {
        let Ok(root) = self.root.root_group() else { return false };
        let is_dimension =
            |name: &String| root.dataset(name).is_ok_and(|d| d.attribute("_Netcdf4Dimid").is_ok());
        ["_NCProperties", "_nc3_strict"].iter().any(|name| root.attribute(name).is_ok())
            || root
                .member_names()
                .is_ok_and(|(_, all)| all.iter().take(MOST_PROBED).any(is_dimension))
    }

    pub(super) fn find(&self, name: &str) -> Result<Option<Dataset>> {
        match self.root.dataset(name) {
            Err(error) if is_not_found(&error) => Ok(None),
            found => found.map(Some).map_err(from_hdf5),
        }
    }

    pub(super) fn stored(&self, dataset: Dataset) -> Result<Stored> {
        let (dtype, order) = element_type(&dataset)?;
        let is_big_endian = order == ByteOrder::BigEndian;
        let shape = chunks::checked_shape(dataset.shape(), dtype)?;
        if dataset.num_elements().map_err(from_hdf5)? == 0 && shape.is_empty() {
            bail!(Format, "the dataset has a null dataspace, and so no shape");
        }
        let header = self.root.get_or_parse_header(dataset.address()).map_err(from_hdf5)?;
        if header.messages.iter().any(|message| matches!(message, HdfMessage::ExternalFiles(_))) {
            bail!(Format, "values in external files are not supported");
        }
        let layout = header.messages.iter().find_map(|message| match message {
            HdfMessage::DataLayout(message) => Some(&message.layout),
            _ => None,
        });
        match layout {
            // Beyond the file lies only the address that stands for values never written.
            Some(&DataLayout::Contiguous { address, size }) if address < self.len => {
                let offset = address.saturating_add(self.root.superblock().base_address);
                let arrangement =
                    Arrangement { dtype, shape, is_fortran: false, is_big_endian, offset };
                let end = offset.saturating_add(size).min(self.len);
                return Dense::stored(self.file.clone(), end, arrangement);
            }
            Some(DataLayout::Chunked { chunk_indexing: Some(indexing), dims, .. }) => {
                require_readable_index(&dataset, indexing, dims)?;
            }
            _ => {}
        }
        let chunk: Vec<u64> = match dataset.chunks() {
            Some(chunk) => chunk.into_iter().map(u64::from).collect(),
            None => vec![1; shape.len()],
        };
        let grid = chunks::grid(dataset.shape(), &chunk, dtype, grid::slab_elements(dtype))?;
        let is_swapped = is_big_endian != cfg!(target_endian = "big");
        Ok(Stored { dtype, grid, reader: Box::new(Slices { dataset, dtype, is_swapped }) })
    }
}

/// Two kinds of index number their chunks by the greatest shape that the dataset may grow to. The
/// library goes by the present one, and would return the wrong chunks where that differs.
fn require_readable_index(
    dataset: &Dataset,
    indexing: &ChunkIndexing,
    chunk: &[u32],
) -> Result<()> {
    let counts = |shape: &[u64]| -> Vec<u64> {
        shape.iter().zip(chunk).skip(1).map(|(len, &c)| len.div_ceil(c.max(1).into())).collect()
    };
    if matches!(indexing, ChunkIndexing::FixedArray { .. } | ChunkIndexing::Implicit)
        && dataset.max_dims().is_some_and(|most| counts(most) != counts(dataset.shape()))
    {
        bail!(Format, "a finite maximum shape beyond the shape of an inner axis is not supported");
    }
    Ok(())
}

impl Container for Hdf5 {
    fn names(&mut self) -> Result<Vec<String>> {
        let root = self.root.root_group().map_err(from_hdf5)?;
        // Links can form cycles.
        let mut visited = HashSet::from([root.address()]);
        let (mut names, mut groups) = (Vec::new(), VecDeque::from([(String::new(), root)]));
        while let Some((prefix, group)) = groups.pop_front() {
            let (children, datasets) = group.member_names().map_err(from_hdf5)?;
            names.extend(datasets.iter().map(|name| format!("{prefix}{name}")));
            for name in children {
                let child = group.group(&name).map_err(from_hdf5)?;
                if visited.insert(child.address()) {
                    groups.push_back((format!("{prefix}{name}/"), child));
                }
            }
        }
        Ok(names)
    }

    fn array(&mut self, name: &str) -> Result<Option<Stored>> {
        self.find(name)?.map(|dataset| self.stored(dataset)).transpose()
    }
}

fn element_type(dataset: &Dataset) -> Result<(DType, ByteOrder)> {
    let Some((dtype, order)) = numeric_type(dataset.dtype()) else {
        let description: String = format!("{:?}", dataset.dtype()).chars().take(200).collect();
        bail!(Format, "the dtype {description} is not supported");
    };
    if !matches!(dataset.dtype(), Datatype::FixedPoint { .. } | Datatype::FloatingPoint { .. }) {
        return Ok((dtype, order));
    }
    // The library drops the bit offset, the precision and the exponent's width, which follow the
    // first 8 bytes of the type. It would misread a number in which they are unusual.
    let description = dataset.raw_datatype().map_err(from_hdf5)?;
    let uses_every_bit = description.get(8..12) == Some(&[0, 0, 8 * dtype.size() as u8, 0]);
    match (dtype, description.get(13)) {
        _ if !uses_every_bit => bail!(Format, "numbers with padding bits are not supported"),
        (DType::Float16, Some(8)) => Ok((DType::BFloat16, order)),
        (DType::Float16, Some(5)) | (DType::Float32, Some(8)) | (DType::Float64, Some(11)) => {
            Ok((dtype, order))
        }
        _ if Class::Integer.contains(dtype) => Ok((dtype, order)),
        _ => bail!(Format, "floats that are not IEEE 754 are not supported"),
    }
}

/// h5py stores bool as an enumeration, and a complex number as a pair.
fn numeric_type(datatype: &Datatype) -> Option<(DType, ByteOrder)> {
    let named = |kind: &str, size: u8| {
        let name = format!("{kind}{}", 8 * usize::from(size));
        DType::ALL.iter().copied().find(|dtype| dtype.name() == name)
    };
    match datatype {
        &Datatype::FixedPoint { size, signed, byte_order } => {
            Some((named(if signed { "int" } else { "uint" }, size)?, byte_order))
        }
        &Datatype::FloatingPoint { size, byte_order } => Some((named("float", size)?, byte_order)),
        Datatype::Enum { base, members } => {
            let members: Vec<_> = members.iter().map(|m| (m.name.as_str(), &m.value[..])).collect();
            let is_bool = matches!(members[..], [("FALSE", [0]), ("TRUE", [1])]);
            numeric_type(base)
                .map(|(dtype, order)| (if is_bool { DType::Bool } else { dtype }, order))
        }
        Datatype::Compound { size, fields } => {
            let [real, imaginary] = &fields[..] else { return None };
            let (part, order) = numeric_type(&real.datatype)?;
            let is_complex = (real.name.as_str(), imaginary.name.as_str()) == ("r", "i")
                && real.datatype == imaginary.datatype
                && part.complex().real() == part
                && [real.byte_offset, imaginary.byte_offset, *size].map(|at| at as usize)
                    == [0, part.size(), 2 * part.size()];
            is_complex.then_some((part.complex(), order))
        }
        _ => None,
    }
}

struct Slices {
    dataset: Dataset,
    dtype: DType,
    is_swapped: bool,
}

impl Slices {
    fn read_as<T: Element + bytemuck::Pod>(&self, region: &Region) -> Result<Raw> {
        let selections = region
            .ranges()
            .map(|range| SliceInfoElem::Slice {
                start: range.start as u64,
                end: range.end as u64,
                step: 1,
            })
            .collect();
        let slice = self.dataset.read_slice::<Bits<T>>(&SliceInfo { selections });
        let (elements, _) = slice.map_err(from_hdf5)?.into_raw_vec_and_offset();
        Raw::from_vec(elements.into_iter().map(|bits| bits.0).collect(), &region.shape)
    }
}

impl Reader for Slices {
    fn read(&self, region: &Region) -> Result<Part> {
        let mut bits = match self.dtype.size() {
            1 => self.read_as::<u8>(region),
            2 => self.read_as::<u16>(region),
            4 => self.read_as::<u32>(region),
            8 => self.read_as::<u64>(region),
            _ => self.read_as::<Complex<f64>>(region),
        }?;
        if self.is_swapped {
            swap_bytes(bits.bytes_mut(), self.dtype);
        }
        let is_bool = self.dtype == DType::Bool;
        Ok((if is_bool { bits.cast(self.dtype) } else { bits.bitcast(self.dtype) }?, None))
    }
}

/// The bytes of an element as they are stored, whatever its type.
#[derive(Clone)]
#[repr(transparent)]
struct Bits<T>(T);

impl<T: bytemuck::Pod + Send> H5Type for Bits<T> {
    fn hdf5_type() -> Datatype {
        Datatype::Opaque { size: size_of::<T>() as u32, tag: String::new() }
    }

    fn from_bytes(bytes: &[u8], _: &Datatype) -> Result<Self, Hdf5Error> {
        let bits = bytemuck::try_pod_read_unaligned(bytes);
        bits.map(Bits).map_err(|error| Hdf5Error::InvalidData(error.to_string()))
    }

    fn element_size(_: &Datatype) -> usize {
        size_of::<T>()
    }

    fn native_copy_compatible(_: &Datatype) -> bool {
        true
    }
}
