//! The codecs of an array, in the order in which they encoded it.

use std::sync::Arc;

use serde_json::Value;

use super::codec::{self, Codec};
use super::filters::{self, Kind};
use super::json::{lengths, malformed};
use super::shard::Sharding;
use super::{checksums, compressors};
use crate::error::{Result, bail};
use crate::io::dense;
use crate::storage::{Dims, Raw};

pub(super) struct Pipeline {
    /// Of a chunk, even one at the edge.
    pub shape: Dims,
    /// The value of whatever was not written, which also has the dtype.
    fill: Raw,
    /// The axes from outermost in storage to innermost.
    order: Dims,
    codecs: Vec<Codec>,
    /// What the next codec is given.
    kind: Kind,
    sharding: Option<Arc<Sharding>>,
}

impl Pipeline {
    fn new(shape: Dims, fill: Raw) -> Pipeline {
        let (order, kind) = ((0..shape.len()).collect(), Kind::native(fill.dtype()));
        Pipeline { shape, fill, order, codecs: Vec::new(), kind, sharding: None }
    }

    pub(super) fn of_version_2(
        shape: Dims,
        fill: Raw,
        is_big_endian: bool,
        document: &Value,
    ) -> Result<Pipeline> {
        let mut pipeline = Pipeline::new(shape, fill);
        match document["order"].as_str() {
            Some("C") => {}
            Some("F") => pipeline.order.reverse(),
            _ => return Err(malformed("order", &document["order"])),
        }
        pipeline.set_byte_order(is_big_endian);
        let filters = document["filters"].as_array().into_iter().flatten();
        for codec in filters.chain([&document["compressor"]]).filter(|codec| !codec.is_null()) {
            pipeline.push(codec["id"].as_str().ok_or_else(|| malformed("codec", codec))?, codec)?;
        }
        Ok(pipeline)
    }

    pub(super) fn of_version_3(shape: Dims, fill: Raw, codecs: &Value) -> Result<Pipeline> {
        let mut pipeline = Pipeline::new(shape, fill);
        let mut depends_on_order = false;
        for codec in codecs.as_array().ok_or_else(|| malformed("list of codecs", codecs))? {
            let name = codec["name"].as_str().or(codec.as_str());
            let name = name.ok_or_else(|| malformed("codec", codec))?;
            let (name, settings) = (name.trim_start_matches("numcodecs."), &codec["configuration"]);
            match name {
                "transpose" if !depends_on_order => pipeline.transpose(&settings["order"])?,
                "sharding_indexed" if pipeline.codecs.is_empty() => pipeline.shard(settings)?,
                "transpose" | "sharding_indexed" => {
                    bail!(Format, "the codec {name:?} is not supported after these filters")
                }
                "bytes" | "endian" => pipeline.set_byte_order(settings["endian"] == "big"),
                _ => pipeline.push(name, settings)?,
            }
            depends_on_order |= matches!(name, "delta" | "packbits");
        }
        Ok(pipeline)
    }

    fn set_byte_order(&mut self, is_big_endian: bool) {
        let kind = Kind { is_big_endian, ..self.kind };
        if !kind.has_order_of(self.kind) {
            self.codecs.push(filters::swapping(kind.dtype, self.most_stored()));
        }
        self.kind = kind;
    }

    fn transpose(&mut self, order: &Value) -> Result<()> {
        let axes = lengths("order", order)?;
        let rank = self.shape.len();
        if axes.len() != rank || !(0..rank as u64).all(|axis| axes.contains(&axis)) {
            return Err(malformed("order", order));
        }
        self.order = axes.iter().map(|&axis| self.order[axis as usize]).collect();
        Ok(())
    }

    fn shard(&mut self, settings: &Value) -> Result<()> {
        let sharding = Arc::new(Sharding::new(self.stored_shape(), &self.fill, settings)?);
        self.codecs.push(sharding.clone().into_codec());
        self.sharding = Some(sharding);
        Ok(())
    }

    fn push(&mut self, name: &str, settings: &Value) -> Result<()> {
        let len = self.most_stored();
        let codec = match name {
            // It only clears bits.
            "bitround" => return Ok(()),
            "pcodec" => compressors::pcodec(self.kind, len)?,
            "zfpy" => compressors::zfp(self.kind, &self.stored_shape())?,
            "shuffle" => filters::shuffle(settings, self.kind, len),
            "astype" | "delta" | "fixedscaleoffset" | "packbits" | "quantize" => {
                filters::of_values(name, settings, &mut self.kind, len)?
            }
            "adler32" | "crc32" | "crc32c" | "fletcher32" | "jenkins_lookup3" => {
                checksums::named(name, settings, len)?
            }
            _ => compressors::named(name, settings, len)?,
        };
        self.codecs.push(codec);
        Ok(())
    }

    fn stored_shape(&self) -> Dims {
        self.order.iter().map(|&axis| self.shape[axis]).collect()
    }

    /// The bytes of a chunk's values.
    pub(super) fn chunk_bytes(&self) -> usize {
        self.shape.iter().product::<usize>() * self.fill.dtype().size()
    }

    /// The most bytes that a chunk can take in storage.
    pub(super) fn most_stored(&self) -> usize {
        self.codecs.last().map_or(self.chunk_bytes(), |codec| codec.most_encoded)
    }

    /// The shards, if nothing else was done to them, so that their chunks can be read one by one.
    pub(super) fn plain_sharding(&self) -> Option<&Sharding> {
        self.sharding.as_deref().filter(|_| self.codecs.len() == 1 && self.order.is_sorted())
    }

    pub(super) fn fill(&self) -> &Raw {
        &self.fill
    }

    /// The chunk whose `len` stored bytes `read` writes.
    pub(super) fn decode(
        &self,
        len: u64,
        read: impl FnOnce(&mut [u8]) -> Result<()>,
    ) -> Result<Raw> {
        let require_whole = |len: u64| {
            if len != self.chunk_bytes() as u64 {
                bail!(
                    Format,
                    "it has {len} bytes of values, and {} are expected",
                    self.chunk_bytes()
                );
            }
            Ok(())
        };
        if len > self.most_stored() as u64 {
            bail!(Format, "it has {len} bytes, and its values need at most {}", self.most_stored());
        }
        let chunk = dense::from_bytes(self.fill.dtype(), &self.stored_shape(), |values| {
            let Some(first) = self.codecs.first() else {
                return require_whole(len).and_then(|()| read(values));
            };
            let (mut bytes, mut len) = (codec::buffer(len as usize)?, len as usize);
            read(bytes.bytes_mut())?;
            for [inner, outer] in self.codecs.array_windows().rev() {
                let mut decoded = codec::buffer(inner.most_encoded)?;
                len = (outer.decode)(&bytes.bytes()[..len], decoded.bytes_mut())?;
                bytes = decoded;
            }
            require_whole((first.decode)(&bytes.bytes()[..len], values)? as u64)
        })?;
        let mut inverse = self.order.clone();
        self.order.iter().enumerate().for_each(|(place, &axis)| inverse[axis] = place);
        Ok(chunk.permuted(&inverse))
    }
}
