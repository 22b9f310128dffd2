//! What the metadata of either version says about an array.

use serde_json::Value;

use super::attributes::Xarray;
use super::json::{self, lengths, malformed};
use super::pipeline::Pipeline;
use super::store::Store;
use crate::dtype::{Class, DType, Scalar, with_element};
use crate::error::{Result, bail};
use crate::io::{chunks, dense, npy};
use crate::storage::Raw;

/// The fields of version 3. Any other may change what the values mean.
const FIELDS: [&str; 11] = [
    "attributes",
    "chunk_grid",
    "chunk_key_encoding",
    "codecs",
    "data_type",
    "dimension_names",
    "fill_value",
    "node_type",
    "shape",
    "storage_transformers",
    "zarr_format",
];

pub(super) enum Node {
    Array(Value),
    Group,
}

impl Node {
    pub(super) fn at(store: &Store, prefix: &str) -> Result<Option<Node>> {
        if let Some(document) = json::document(store, &format!("{prefix}zarr.json"))? {
            let is_array = document["node_type"] == "array";
            return Ok(Some(if is_array { Node::Array(document) } else { Node::Group }));
        }
        if let Some(document) = json::document(store, &format!("{prefix}.zarray"))? {
            return Ok(Some(Node::Array(document)));
        }
        Ok(store.get(&format!("{prefix}.zgroup"))?.map(|_| Node::Group))
    }
}

pub(super) struct Metadata {
    pub chunking: Chunking,
    /// Only an array with named axes follows netCDF's conventions.
    pub attributes: Option<Xarray>,
}

pub(super) struct Chunking {
    pub shape: Vec<u64>,
    pub keys: Keys,
    pub pipeline: Pipeline,
}

/// How the index of a chunk is spelt.
pub(super) struct Keys {
    has_prefix: bool,
    separator: &'static str,
}

impl Keys {
    fn new(has_prefix: bool, separator: &Value) -> Result<Keys> {
        let separator = match separator.as_str() {
            Some("/") => "/",
            Some(".") => ".",
            None if has_prefix => "/",
            None => ".",
            _ => return Err(malformed("separator", separator)),
        };
        Ok(Keys { has_prefix, separator })
    }

    pub(super) fn of(&self, index: impl Iterator<Item = usize>) -> String {
        let prefix = self.has_prefix.then(|| "c".to_owned());
        let parts: Vec<_> = prefix.into_iter().chain(index.map(|i| i.to_string())).collect();
        if parts.is_empty() { "0".to_owned() } else { parts.join(self.separator) }
    }
}

impl Metadata {
    pub(super) fn read(store: &Store, prefix: &str, document: Value) -> Result<Metadata> {
        match document["zarr_format"].as_u64() {
            Some(2) => {
                let attributes = json::document(store, &format!("{prefix}.zattrs"))?;
                version_2(&document, attributes.unwrap_or_default())
            }
            Some(3) => version_3(document),
            _ => Err(malformed("Zarr version", &document["zarr_format"])),
        }
    }
}

fn version_2(document: &Value, attributes: Value) -> Result<Metadata> {
    let (dtype, is_big_endian) = element_type(&document["dtype"])?;
    let chunk = chunks::checked_chunk(&lengths("chunk shape", &document["chunks"])?, dtype)?;
    let fill = fill_value(&document["fill_value"], dtype)?;
    let chunking = Chunking {
        shape: lengths("shape", &document["shape"])?,
        keys: Keys::new(false, &document["dimension_separator"])?,
        pipeline: Pipeline::of_version_2(chunk, fill, is_big_endian, document)?,
    };
    Ok(Metadata { chunking, attributes: Xarray::of_version_2(attributes, &document["fill_value"]) })
}

fn version_3(mut document: Value) -> Result<Metadata> {
    for (field, value) in document.as_object().into_iter().flatten() {
        if !FIELDS.contains(&field.as_str()) && value["must_understand"] != false {
            bail!(Format, "the extension {field:?} is not supported");
        }
    }
    if let Some(transformer) = document["storage_transformers"].get(0) {
        return Err(malformed("storage transformer", transformer));
    }
    let (dtype, _) = element_type(&document["data_type"])?;
    let (grid, keys) = (&document["chunk_grid"], &document["chunk_key_encoding"]);
    if grid["name"] != "regular" {
        bail!(Format, "the chunk grid {} is not supported", grid["name"]);
    }
    let chunk = lengths("chunk shape", &grid["configuration"]["chunk_shape"])?;
    let has_prefix = match keys["name"].as_str().or(keys.as_str()) {
        Some("default") => true,
        Some("v2") => false,
        _ => return Err(malformed("chunk key encoding", keys)),
    };
    let (chunk, fill) =
        (chunks::checked_chunk(&chunk, dtype)?, fill_value(&document["fill_value"], dtype)?);
    let chunking = Chunking {
        shape: lengths("shape", &document["shape"])?,
        keys: Keys::new(has_prefix, &keys["configuration"]["separator"])?,
        pipeline: Pipeline::of_version_3(chunk, fill, &document["codecs"])?,
    };
    let attributes = Xarray::of_version_3(&mut document, chunking.shape.len());
    Ok(Metadata { chunking, attributes })
}

/// A dtype, and whether it is big-endian.
pub(super) fn element_type(value: &Value) -> Result<(DType, bool)> {
    match value.as_str().or(value["name"].as_str()) {
        Some(name) => npy::parse_dtype(name),
        None => Err(malformed("dtype", value)),
    }
}

/// What a chunk that was never written holds, as an array without axes.
fn fill_value(value: &Value, dtype: DType) -> Result<Raw> {
    let number = |value: &Value| {
        // A float may be given by its bits.
        let Some(digits) = value.as_str().and_then(|text| text.strip_prefix("0x")) else {
            return json::real(value);
        };
        let bits = u64::from_str_radix(digits, 16).ok()?.to_le_bytes();
        let float = dense::from_bytes(dtype.real(), &[], |bytes| {
            bytes.copy_from_slice(&bits[..bytes.len()]);
            Ok(())
        });
        Some(float.ok()?.get_scalar(&[]))
    };
    let part = |value| number(value)?.cast::<f64>().ok();
    let scalar = match value {
        Value::Null => Some(Scalar::Int(0)),
        Value::Array(parts) if parts.len() == 2 => {
            part(&parts[0]).zip(part(&parts[1])).map(|(re, im)| crate::Complex::new(re, im).into())
        }
        _ => number(value).and_then(|number| match number {
            Scalar::Real(real) if !Class::Floating.contains(dtype) => {
                (real.fract() == 0.0).then_some(Scalar::Int(real as i128))
            }
            _ => Some(number),
        }),
    };
    let fill =
        scalar.and_then(|s| with_element!(dtype, T => s.cast::<T>().ok().map(Raw::from_element)));
    fill.ok_or_else(|| malformed("fill value", value))
}
