//! Damaged files give an error or values, and never a crash.

use std::fs;
use std::path::Path;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use xparray::stream::Source;
use xparray::{self as xp, ErrorKind};

use super::samples::missing_feature;
use super::{assert_refused, npy, sample, scratch};
use crate::support::cases;

fn available(files: &[&'static str]) -> Vec<&'static str> {
    files.iter().copied().filter(|file| missing_feature(file.as_ref()).is_none()).collect()
}

/// Reads the start of every array. Damage can make a chunked array of any size, all fill value.
fn read_some(path: &Path) -> xp::Result<()> {
    for name in xp::io::names(path)? {
        xp::io::open(path, name.as_str())?.slabs().take(20).try_for_each(|slab| slab.map(drop))?;
    }
    Ok(())
}

proptest! {
    #![proptest_config(cases(1000))]

    #[test]
    fn the_npy_parser_withstands_mutated_headers(
        file in select(vec!["plain.npy", "version-3.npy", "python-2.npy", "zero-d.npy", "empty.npy"]),
        edits in prop::collection::vec(
            (0..80usize, 0..3usize, prop_oneof![
                prop::collection::vec(any::<u8>(), 0..3),
                "[(){}',:L<>fiucb ]|[0-9]{1,20}|True".prop_map(String::into_bytes),
            ]),
            1..4,
        ),
    ) {
        let mut bytes = fs::read(sample(file)).unwrap();
        for (place, removed, inserted) in edits {
            bytes.splice(place..place + removed, inserted);
        }
        let (_folder, path) = scratch("mutated");
        fs::write(&path, &bytes).unwrap();
        match xp::io::load(&path) {
            Ok(x) => prop_assert!(x.size() * x.dtype().size() < bytes.len()),
            Err(error) => {
                prop_assert!(matches!(error.kind(), ErrorKind::Format | ErrorKind::Shape), "{error}");
                prop_assert!(!error.to_string().contains("gave up"), "a panic was caught: {error}");
            }
        }
    }

    #[test]
    fn other_readers_withstand_mutated_files(
        file in select(available(&[
            "plain.npy", "stored.npz", "long.npz", "model.safetensors", "contiguous.h5", "gzip.hdf5",
            "classic.nc", "packed.nc", "filters.h5", "filters.nc", "codecs-v2.zarr.zip", "pandas.csv.gz",
        ])),
        edits in prop::collection::vec((any::<Index>(), any::<bool>(), any::<u8>()), 1..4),
    ) {
        let mut bytes = fs::read(sample(file)).unwrap();
        for (place, is_in_header, byte) in edits {
            let place = place.index(if is_in_header { 256 } else { bytes.len() });
            bytes[place] = byte;
        }
        let (_folder, path) = scratch("mutated");
        fs::write(&path, &bytes).unwrap();
        if let Err(error) = read_some(&path) {
            prop_assert!(error.to_string().contains(path.to_str().unwrap()), "{error}");
        }
    }
}

#[test]
fn a_file_cut_anywhere_is_called_truncated() {
    let files = ["plain.npy", "stored.npz", "model.safetensors", "contiguous.h5", "gzip.hdf5"];
    for file in available(&[&files[..], &["classic.nc", "packed.nc"]].concat()) {
        let bytes = fs::read(sample(file)).unwrap();
        let (_folder, path) = scratch("cut");
        for len in [9, 20, 100, bytes.len() / 2, bytes.len() - 1] {
            fs::write(&path, &bytes[..len]).unwrap();
            let name = xp::io::names(sample(file)).unwrap().remove(0);
            assert_refused(xp::io::open(&path, name.as_str()), &path, "truncated");
        }
    }
}

#[test]
fn a_file_that_shrinks_while_open_is_called_truncated() {
    let (_folder, path) = scratch("x.npy");
    xp::io::save(&path, xp::array![1, 2]).unwrap();
    let dataset = xp::io::open(&path, None).unwrap();
    fs::write(&path, "").unwrap();
    assert_refused(dataset.load(), &path, "truncated");
    assert_refused(super::saving::map(&dataset), &path, "truncated");
}

#[test]
fn a_bad_header_is_refused_with_its_cause() {
    let with_shape =
        |shape: &str| format!("{{'descr': '<f8', 'fortran_order': False, 'shape': {shape}}}");
    let (_folder, path) = scratch("x.npy");
    for (header, cause) in [
        (with_shape("(-1,)"), "expected a length"),
        (with_shape("(99999999999999999999,)"), "expected a length"),
        (with_shape("(4000000000, 4000000000, 4000000000)"), "truncated"),
        (with_shape("(0, 4000000000, 4000000000)"), "overflows"),
        (with_shape(&format!("({})", "1,".repeat(65))), "limit of 64"),
        (with_shape("(), 'shape': ()"), "twice"),
        (with_shape("(), 'other': 1"), "unknown key"),
        (with_shape("()") + "x", "expected the end"),
        (with_shape("()") + &" ".repeat(1 << 20), "over the limit"),
        (with_shape("()").replace("f8", "f16"), "\"<f16\" is not supported"),
        ("{'descr': '<f8'}".into(), "lacks"),
    ] {
        fs::write(&path, npy(&header, &[0; 8])).unwrap();
        assert_refused(xp::io::load(&path), &path, cause);
    }
    for (bytes, cause) in [
        (&b""[..], "empty"),
        (b"\x93NUM", "truncated"),
        (b"\x93NUMPY\x04\x00", "version 4.0"),
        (b"\x80\x04\x95\x02", "never unpickled"),
        (b"GIF89a\x01\0", "not a .npy"),
    ] {
        fs::write(&path, bytes).unwrap();
        assert_refused(xp::io::load(&path), &path, cause);
    }
    let folder = path.parent().unwrap();
    assert_refused(xp::io::load(folder), folder, "not a Zarr store");
    assert_eq!(xp::io::load(folder.join("absent")).unwrap_err().kind(), ErrorKind::Io);
}

#[cfg(feature = "npz")]
#[test]
fn an_archive_is_held_to_its_checksum_and_its_size() {
    let (_folder, path) = scratch("x.npz");
    let mut bytes = fs::read(sample("stored.npz")).unwrap();
    bytes[1000] ^= 1;
    fs::write(&path, bytes).unwrap();
    assert_refused(xp::io::load(&path), &path, "checksum");

    let mut bytes = fs::read(sample("long.npz")).unwrap();
    let directory = bytes.windows(4).rposition(|magic| magic == b"PK\x01\x02").unwrap();
    bytes[directory + 24..][..4].copy_from_slice(&4_000_000_000u32.to_le_bytes());
    fs::write(&path, bytes).unwrap();
    assert_refused(xp::io::open(&path, None), &path, "cannot unpack");
}
