//! Writing files, and mapping them.
#![allow(unsafe_code)]

use std::fs;

use xparray::io::Dataset;
use xparray::{self as xp, Array, DType, DynArray, array, s};

use super::samples::missing_feature;
use super::{assert_refused, sample, scratch};

pub fn map(dataset: &Dataset) -> xp::Result<DynArray> {
    // SAFETY: no test writes into a file that it has mapped.
    unsafe { dataset.map() }
}

#[test]
fn every_dtype_and_layout_comes_back() -> xp::Result<()> {
    for (file, lacks) in [
        ("x.npy", DType::BFloat16),
        ("x.NPZ", DType::BFloat16),
        ("x.safetensors", DType::Complex128),
    ] {
        let (_folder, path) = scratch(file);
        if let Some(feature) = missing_feature(file.to_lowercase().as_ref()) {
            assert_refused(xp::io::save(&path, array![1]), &path, feature);
            continue;
        }
        for &dtype in DType::ALL {
            let x = xp::astype(Array::from_fn([3, 5], |i| (7 * i[0] + i[1]) as u8)?, dtype, ..)?;
            if dtype == lacks {
                assert_refused(xp::io::save(&path, &x), &path, dtype.name());
                continue;
            }
            for x in [x.t()?, x.slice(s![..;-1, 1..])?, x.slice(s![1, 1])?, x.slice(s![..0])?, x] {
                xp::io::save(&path, &x)?;
                let dataset = xp::io::open(&path, None)?;
                assert_eq!(dataset.dtype(), dtype);
                assert_eq!((dataset.load()?, map(&dataset)?), (x.clone(), x));
            }
        }
    }
    Ok(())
}

#[test]
fn a_file_of_many_pieces_comes_back() -> xp::Result<()> {
    let (_folder, path) = scratch("large.npy");
    let x = Array::from_vec([2, 600_001], (0..1_200_002i64).collect())?.slice(s![..;-1])?;
    xp::io::save(&path, &x)?;
    assert_eq!(xp::io::load(&path)?, x.into_dyn());
    Ok(())
}

#[test]
fn the_bytes_are_those_that_numpy_writes() -> xp::Result<()> {
    for name in ["plain.npy", "fortran.npy", "half.npy", "mask.npy", "zero-d.npy", "empty.npy"] {
        let (_folder, path) = scratch(name);
        xp::io::save(&path, xp::io::load(sample(name))?)?;
        assert_eq!(fs::read(&path).unwrap(), fs::read(sample(name)).unwrap(), "{name}");
    }
    Ok(())
}

#[test]
fn several_arrays_keep_their_names() -> xp::Result<()> {
    let arrays = [("a/é", array![1u8, 2, 3].into_dyn()), ("b.npy", array![[0.5]].into_dyn())];
    for file in ["x.npz", "x.safetensors"] {
        let (_folder, path) = scratch(file);
        if missing_feature(&path).is_none() {
            xp::io::save_all(&path, arrays.clone())?;
            assert_eq!(xp::io::names(&path)?, ["a/é", "b.npy"]);
            for (name, x) in &arrays {
                assert_eq!(&map(&xp::io::open(&path, *name)?)?, x);
            }
            let twice = [("a", array![1]), ("a", array![2])];
            assert_refused(xp::io::save_all(&path, twice), &path, "two arrays are named \"a\"");
            xp::io::save_all(&path, arrays[..0].iter().cloned())?;
            assert_refused(xp::io::load(&path), &path, "no arrays");
        }
    }
    let (_folder, path) = scratch("x.npy");
    assert_refused(xp::io::save_all(&path, arrays), &path, ".npz");
    Ok(())
}

#[cfg(feature = "npz")]
#[test]
fn a_compressed_archive_is_small_and_comes_back() -> xp::Result<()> {
    let (folder, path) = scratch("x.npz");
    let steps = Array::from_fn([300, 1000], |i| (i[0] + i[1] / 100) as f64)?.t()?.into_dyn();
    let arrays = [("steps", steps), ("none", array![1u8].slice(s![..0])?.into_dyn())];
    xp::io::save_compressed(&path, arrays.clone())?;
    assert!(path.metadata().unwrap().len() < 300 * 1000 * 8 / 20);
    for (name, x) in &arrays {
        assert_eq!(&xp::io::open(&path, *name)?.load()?, x);
    }
    let other = folder.path().join("x.safetensors");
    assert_refused(xp::io::save_compressed(&other, arrays), &other, "extension .npz");
    Ok(())
}

#[cfg(feature = "hdf5")]
#[test]
fn whatever_maps_in_hdf5_has_the_values_that_load_gives() -> xp::Result<()> {
    let mut mapped = 0;
    for entry in super::samples::entries() {
        let path = sample(entry["file"].as_str().unwrap());
        if missing_feature(&path).is_none()
            && path.extension().is_some_and(|extension| extension == "h5" || extension == "nc")
            && let Ok(dataset) = xp::io::open(&path, entry["name"].as_str())
            && let Ok(values) = map(&dataset)
        {
            assert_eq!(values, dataset.load()?, "{entry}");
            mapped += 1;
        }
    }
    assert!(mapped > 3, "only {mapped} were mapped");
    Ok(())
}

#[cfg(all(unix, feature = "hdf5"))]
#[test]
fn an_hdf5_file_that_was_replaced_is_not_mapped() -> xp::Result<()> {
    let (_folder, path) = scratch("x.h5");
    fs::copy(sample("contiguous.h5"), &path).unwrap();
    fs::File::open(&path).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    let dataset = xp::io::open(&path, None)?;
    fs::remove_file(&path).unwrap();
    fs::copy(sample("contiguous.h5"), &path).unwrap();
    assert_refused(map(&dataset), &path, "replaced");
    Ok(())
}

#[test]
fn a_failed_save_leaves_the_old_file_and_nothing_else() -> xp::Result<()> {
    for file in ["x.npy", "x.npz", "x.h5"] {
        let (folder, path) = scratch(file);
        fs::write(&path, "old").unwrap();
        let unsupported = array![1.0].astype::<xp::bf16>()?.into_dyn();
        assert!(xp::io::save(&path, &unsupported).is_err());
        assert!(
            xp::io::save_all(&path, [("a", array![1].into_dyn()), ("b", unsupported)]).is_err()
        );
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
    let (folder, path) = scratch("absent/x.npy");
    assert_refused(xp::io::save(&path, array![1]), &path, "");
    let path = folder.path().join("folder");
    fs::create_dir(&path).unwrap();
    assert_refused(xp::io::save(&path, array![1]), &path, "not a regular file");
    Ok(())
}

#[cfg(unix)]
#[test]
fn a_save_keeps_permissions_and_links() -> xp::Result<()> {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let (folder, path) = scratch("x.npy");
    let mode =
        |name: &str| fs::metadata(folder.path().join(name)).unwrap().permissions().mode() & 0o777;
    let link = folder.path().join("link.npy");
    symlink("x.npy", &link).unwrap();
    xp::io::save(&link, array![1])?;
    fs::write(folder.path().join("ordinary"), "").unwrap();
    assert_eq!(mode("x.npy"), mode("ordinary"));

    fs::set_permissions(&path, fs::Permissions::from_mode(0o660)).unwrap();
    xp::io::save(&link, array![2])?;
    assert!(link.is_symlink());
    assert_eq!(mode("x.npy"), 0o660);

    fs::set_permissions(&path, fs::Permissions::from_mode(0o444)).unwrap();
    assert_refused(xp::io::save(&path, array![3]), &path, "read-only");
    assert_eq!(xp::io::load(&path)?, array![2].into_dyn());

    let cycle = folder.path().join("cycle.npy");
    symlink("cycle.npy", &cycle).unwrap();
    assert_refused(xp::io::save(&cycle, array![1]), &cycle, "symbolic links");
    Ok(())
}

#[cfg(unix)]
#[test]
fn a_mapped_array_outlives_writes_and_saves() -> xp::Result<()> {
    let (_folder, path) = scratch("x.npy");
    xp::io::save(&path, array![1, 2])?;
    let mapped = map(&xp::io::open(&path, None)?)?;
    let mut changed = map(&xp::io::open(&path, None)?)?;
    changed += 10;
    assert_eq!(xp::io::load(&path)?, array![1, 2].into_dyn());
    xp::io::save(&path, &changed)?;
    assert_eq!(mapped, array![1, 2].into_dyn());
    Ok(())
}

#[test]
fn whatever_loads_and_does_not_map_points_to_load() {
    let mut refused = 0;
    for entry in super::samples::entries() {
        let path = sample(entry["file"].as_str().unwrap());
        if let Ok(dataset) = xp::io::open(&path, entry["name"].as_str())
            && let Err(error) = map(&dataset)
            && dataset.load().is_ok()
        {
            assert!(error.to_string().contains("Read it with `load`"), "{error}");
            refused += 1;
        }
    }
    assert!(refused > 0);
}

#[cfg(feature = "safetensors")]
#[test]
fn tensors_after_a_header_of_odd_length_map_once_saved_again() -> xp::Result<()> {
    let (_folder, path) = scratch("odd.safetensors");
    let header = br#"{"w":{"dtype":"F32","shape":[1],"data_offsets":[0,4]}} "#;
    let length = (header.len() as u64).to_le_bytes();
    fs::write(&path, [&length[..], header, &1.5f32.to_le_bytes()].concat()).unwrap();
    let dataset = xp::io::open(&path, "w")?;
    assert_refused(map(&dataset), &path, "start at byte 63, and float32 needs a multiple of 4");
    xp::io::save_all(&path, [("w", dataset.load()?)])?;
    assert_eq!(map(&xp::io::open(&path, "w")?)?, array![1.5f32].into_dyn());
    Ok(())
}

#[test]
fn what_cannot_be_mapped_says_why() -> xp::Result<()> {
    let (_folder, odd) = scratch("odd.npy");
    let header = "{'descr': '=f8', 'fortran_order': False, 'shape': ()}";
    fs::write(&odd, super::npy(header, &[0; 8])).unwrap();
    let foreign =
        sample(if cfg!(target_endian = "little") { "big-endian.npy" } else { "plain.npy" });
    for (path, cause) in [
        (odd, "aligned"),
        (foreign, "byte order"),
        (sample("long.npz"), "compressed"),
        (sample("v3.zarr"), "chunks"),
        (sample("savetxt.txt"), "text"),
    ] {
        if missing_feature(&path).is_none() {
            assert_refused(map(&xp::io::open(&path, None)?), &path, cause);
        }
    }
    Ok(())
}
