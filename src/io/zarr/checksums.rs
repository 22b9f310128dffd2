//! Codecs that add four bytes of checksum.

use serde_json::Value;

use super::codec::{self, Codec};
use crate::error::{Result, bail};

const LEN: usize = 4;

pub(super) fn named(name: &str, settings: &Value, len: usize) -> Result<Codec> {
    let (sum, comes_first): (fn(&[u8]) -> u32, _) = match name {
        "adler32" => (adler2::adler32_slice, true),
        "crc32" => (crc32, true),
        "crc32c" => (crc32c::crc32c, false),
        "fletcher32" => (hdf5_core::fletcher32, false),
        _ => (hdf5_core::jenkins_lookup3, false),
    };
    if settings["initval"].as_u64().is_some_and(|seed| seed != 0) || !settings["prefix"].is_null() {
        bail!(Format, "the codec {name:?} is not supported with a seed or a prefix");
    }
    let comes_first = settings["location"].as_str().map_or(comes_first, |place| place == "start");
    Ok(Codec::new(len + LEN, move |bytes, out| {
        let parts = match comes_first {
            true => bytes.split_first_chunk::<LEN>(),
            false => bytes.split_last_chunk().map(|(content, stated)| (stated, content)),
        };
        match parts {
            Some((&stated, content)) if u32::from_le_bytes(stated) == sum(content) => {
                codec::copy(content, out)
            }
            _ => bail!(Format, "its checksum is wrong"),
        }
    }))
}

fn crc32(bytes: &[u8]) -> u32 {
    let mut crc = flate2::Crc::new();
    crc.update(bytes);
    crc.sum()
}
