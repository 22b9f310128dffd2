//! Compressors. None is allowed to write more than the chunk should have.

use std::io::Read;

use liblzma::bufread::XzDecoder;
use liblzma::stream::{CONCATENATED, Filters, LzmaOptions, Stream};
use serde_json::Value;
use zfp_rs::{ZfpBitStream, ZfpFieldMut, ZfpHeaderMask, ZfpScalar};

use super::blosc;
use super::codec::{self, Codec};
use super::filters::Kind;
use super::json::malformed;
use crate::dtype::{DType, Element, with_element};
use crate::error::{Result, bail};
use crate::io::fault::damaged;
use crate::storage::memory::Allowance;
use crate::storage::{Dims, Raw};

/// More than any of them adds to `len` bytes that do not compress.
fn bound(len: usize) -> usize {
    len.saturating_add(len / 4).saturating_add(4096)
}

pub(super) fn named(name: &str, settings: &Value, len: usize) -> Result<Codec> {
    let decode: fn(&[u8], &mut [u8]) -> Result<usize> = match name {
        "blosc" => blosc::decompress,
        "bz2" => |bytes, out| drain(bzip2::bufread::MultiBzDecoder::new(bytes), out),
        "gzip" => |bytes, out| drain(flate2::bufread::MultiGzDecoder::new(bytes), out),
        "zlib" => |bytes, out| drain(flate2::bufread::ZlibDecoder::new(bytes), out),
        "zstd" => |bytes, out| zstd::bulk::decompress_to_buffer(bytes, out).map_err(damaged),
        // The block comes after its length.
        "lz4" => |bytes, out| {
            lz4_flex::block::decompress_into(bytes.get(4..).unwrap_or_default(), out)
                .map_err(damaged)
        },
        "lzma" => return lzma(settings.clone(), len),
        _ => bail!(Format, "the codec {name:?} is not supported"),
    };
    Ok(Codec::new(bound(len), decode))
}

/// Reads to the very end, since that is where a decoder verifies its checksum.
fn drain(mut decoder: impl Read, out: &mut [u8]) -> Result<usize> {
    let mut len = 0;
    while len < out.len() {
        match decoder.read(&mut out[len..]).map_err(damaged)? {
            0 => return Ok(len),
            more => len += more,
        }
    }
    if decoder.read(&mut [0]).map_err(damaged)? > 0 {
        bail!(Format, "it unpacks to more than the {len} bytes that are expected");
    }
    Ok(len)
}

fn lzma(settings: Value, len: usize) -> Result<Codec> {
    const RAW_FORMAT: u64 = 3;
    // A dictionary is touched only as far as the output goes, whatever size its header states.
    let stream = move || match settings["format"].as_u64() {
        Some(RAW_FORMAT) => raw_lzma(&settings["filters"], len)
            .ok_or_else(|| malformed("list of LZMA filters", &settings["filters"])),
        _ => Stream::new_auto_decoder(u64::MAX, CONCATENATED).map_err(damaged),
    };
    stream()?;
    Ok(Codec::new(bound(len), move |bytes, out| {
        drain(XzDecoder::new_stream(bytes, stream()?), out)
    }))
}

/// A raw stream has no header to say how it was made.
fn raw_lzma(settings: &Value, len: usize) -> Option<Stream> {
    const DELTA: u64 = 3;
    const LZMA2: u64 = 0x21;
    let mut filters = Filters::new();
    for filter in settings.as_array()? {
        match filter["id"].as_u64()? {
            DELTA => {
                let distance = filter["dist"].as_u64().unwrap_or(1).checked_sub(1)?;
                filters.delta_properties(&[distance.try_into().ok()?]).ok()?
            }
            LZMA2 => {
                let size = u32::try_from(len.max(4096)).ok()?;
                filters.lzma2(LzmaOptions::new_preset(0).ok()?.dict_size(size))
            }
            _ => return None,
        };
    }
    Stream::new_raw_decoder(&filters).ok()
}

pub(super) fn pcodec(kind: Kind, len: usize) -> Result<Codec> {
    let dtype = kind.dtype;
    if matches!(dtype, DType::Bool | DType::BFloat16) || dtype.real() != dtype || !kind.is_native()
    {
        bail!(Format, "the codec \"pcodec\" is not supported for this {dtype}");
    }
    // Its tables can outweigh a small chunk.
    Ok(Codec::new(bound(len).saturating_mul(4), move |bytes, out| {
        let mut values = Raw::host_unfilled(dtype, &[out.len() / dtype.size()])?;
        let _room = Allowance::set_aside(out.len())?;
        let progress = with_element!(
            dtype,
            [Int8 Int16 Int32 Int64 UInt8 UInt16 UInt32 UInt64 Float16 Float32 Float64],
            T => pco::standalone::simple_decompress_into(bytes, values.elements_mut::<T>())
        );
        let progress = progress.map_err(damaged)?;
        if !progress.finished {
            bail!(Format, "it unpacks to more than the {} bytes that are expected", out.len());
        }
        codec::copy(&values.bytes()[..progress.n_processed * dtype.size()], out)
    }))
}

pub(super) fn zfp(kind: Kind, shape: &[usize]) -> Result<Codec> {
    let dtype = kind.dtype;
    if !matches!(dtype, DType::Int32 | DType::Int64 | DType::Float32 | DType::Float64)
        || !kind.is_native()
    {
        bail!(Format, "the codec \"zfpy\" is not supported for this {dtype}");
    }
    // It pads every axis to blocks of four.
    let padded = shape.iter().fold(16, |size: usize, len| size.saturating_mul(len + 3));
    let shape = Dims::from_slice(shape);
    Ok(Codec::new(bound(padded), move |bytes, out| {
        let mut values = Raw::host_unfilled(dtype, &shape)?;
        with_element!(
            dtype, [Int32 Int64 Float32 Float64], T => unzfp::<T>(bytes, values.elements_mut())?
        );
        codec::copy(values.bytes(), out)
    }))
}

fn unzfp<T: Element + ZfpScalar>(bytes: &[u8], values: &mut [T]) -> Result<()> {
    let mut stream = ZfpBitStream::from_bytes(bytes).map_err(damaged)?;
    let header = stream.read_header(ZfpHeaderMask::FULL).map_err(damaged)?;
    let len = values.len();
    let mut field = ZfpFieldMut::new(values, len).map_err(damaged)?;
    let is_ours = |found: &zfp_rs::ZfpFieldMetadata| {
        found.scalar_type == field.metadata().scalar_type
            && found.dims.iter().filter(|&&len| len > 0).product::<usize>() == len
    };
    let Some((metadata, settings)) = header.metadata.filter(is_ours).zip(header.config) else {
        bail!(Format, "its zfp header has another shape or dtype");
    };
    field.set_metadata(metadata).map_err(damaged)?;
    stream.decompress(&settings, &mut field).map(drop).map_err(damaged)
}
