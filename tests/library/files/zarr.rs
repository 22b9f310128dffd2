//! Zarr stores whose chunks do not match their metadata.

use std::fs;

use serde_json::Value;
use xparray as xp;

use super::{assert_refused, sample, scratch};

fn read_json(path: &std::path::Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

#[test]
fn a_damaged_chunk_is_an_error() {
    let (_folder, path) = scratch("x.zarr");
    fs::create_dir_all(path.join("c/0")).unwrap();
    fs::copy(sample("v3.zarr/data/zarr.json"), path.join("zarr.json")).unwrap();
    let chunk = fs::read(sample("v3.zarr/data/c/0/0")).unwrap();
    // The start of a zstd frame that claims an exbibyte, and then one empty block.
    let claim = [&chunk[..4], &[0xe0], &(1u64 << 60).to_le_bytes(), &[1, 0, 0]].concat();
    for bytes in [&chunk[..100], &[], b"not a chunk", &claim] {
        fs::write(path.join("c/0/0"), bytes).unwrap();
        assert_refused(xp::io::load(&path), &path, "chunk at [0, 0]");
    }

    // A shard so large that its index alone would take 16 TiB.
    let mut metadata = read_json(&sample("sharded.zarr/zarr.json"));
    metadata["chunk_grid"]["configuration"]["chunk_shape"] = [8 << 20, 8 << 20].into();
    fs::write(path.join("zarr.json"), metadata.to_string()).unwrap();
    assert_refused(xp::io::load(&path), &path, "limit");
}

#[test]
fn no_codec_may_give_more_or_less_than_a_chunk() {
    for (version, file, pointer) in
        [(2, ".zarray", "/chunks/0"), (3, "zarr.json", "/chunk_grid/configuration/chunk_shape/0")]
    {
        let (folder, store) = scratch("codecs.zarr");
        let archive = fs::File::open(sample(&format!("codecs-v{version}.zarr.zip"))).unwrap();
        zip::ZipArchive::new(archive).unwrap().extract(&folder).unwrap();
        let mut names = xp::io::names(&store).unwrap();
        names.retain(|name| name != "dates");
        assert!(names.len() > 30);
        for name in names {
            let array = store.join(&name);
            let mut metadata = read_json(&array.join(file));
            assert!(xp::io::load(&array).is_ok(), "{name}");
            for rows in [2, 8] {
                *metadata.pointer_mut(pointer).unwrap() = rows.into();
                fs::write(array.join(file), metadata.to_string()).unwrap();
                let outcome = xp::io::load(&array);
                let message = outcome.expect_err(&name).to_string();
                assert!(message.contains("chunk") || message.contains("shard"), "{message}");
                assert!(!message.contains("gave up"), "a panic was caught: {message}");
            }
        }
    }
}
