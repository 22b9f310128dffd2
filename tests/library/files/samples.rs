//! Files that other programs wrote.

use std::path::Path;

use serde_json::Value;
use xparray::io::Dataset;
use xparray::stream::{self, RunningStats, Source};
use xparray::{self as xp, Array, DType, array};

use super::{assert_refused, npy, sample, scratch};

pub fn entries() -> Vec<Value> {
    serde_json::from_slice(&std::fs::read(sample("expected.json")).unwrap()).unwrap()
}

/// The feature that a sample needs, if it is off.
pub fn missing_feature(path: &Path) -> Option<&'static str> {
    let (feature, is_on) = match path.extension()?.to_str()? {
        "npz" => ("`npz`", cfg!(feature = "npz")),
        "safetensors" => ("`safetensors`", cfg!(feature = "safetensors")),
        "zarr" | "zip" => ("`zarr`", cfg!(feature = "zarr")),
        "h5" | "hdf5" => ("`hdf5`", cfg!(feature = "hdf5")),
        "nc" => ("`netcdf`", cfg!(feature = "netcdf")),
        "csv" | "tsv" | "txt" | "gz" => ("`csv`", cfg!(feature = "csv")),
        _ => return None,
    };
    (!is_on).then_some(feature)
}

#[track_caller]
pub fn assert_close(found: f64, entry: &Value, key: &str) {
    let expected = entry[key].as_f64().unwrap();
    assert!((found - expected).abs() <= 1e-13 * expected.abs(), "{key} is {found} for {entry}");
}

/// As in `make_files/catalogue.py`, from the slabs, each of which must agree with both loads.
fn digest(dataset: &Dataset, entry: &Value) -> xp::Result<u64> {
    let (whole, whole_mask) = dataset.load_masked()?;
    assert_eq!((whole.shape(), whole.dtype()), (dataset.shape(), dataset.dtype()));
    let (whole, loaded) = (whole.astype::<f64>()?, dataset.load()?.astype::<f64>()?);
    let (whole, whole_mask) = (whole.as_ndarray()?, whole_mask.as_ndarray()?);
    let loaded = loaded.as_ndarray()?;
    let mut digest = 0u64;
    for slab in dataset.slabs() {
        let slab = slab?;
        let values = slab.values().astype::<f64>()?;
        let missing = slab.missing().map(Array::as_ndarray).transpose()?;
        for (index, value) in values.as_ndarray()?.indexed_iter() {
            let at: Vec<_> =
                (0..whole.ndim()).map(|axis| slab.start()[axis] + index[axis]).collect();
            let is_missing = missing.as_ref().is_some_and(|missing| missing[&index]);
            assert_eq!(whole_mask[&at[..]], is_missing, "{entry}");
            if is_missing {
                assert!(loaded[&at[..]].is_nan(), "{entry}");
                continue;
            }
            let bits = value.to_bits();
            assert_eq!([whole[&at[..]], loaded[&at[..]]].map(f64::to_bits), [bits; 2], "{entry}");
            let place = at.iter().zip(whole.shape()).fold(0, |place, (i, len)| place * len + i);
            digest = digest.wrapping_add((bits ^ bits >> 32).wrapping_mul(2 * place as u64 + 1));
        }
    }
    Ok(digest)
}

#[test]
fn every_sample_gives_its_statistics_or_its_refusal() -> xp::Result<()> {
    for entry in entries() {
        let path = sample(entry["file"].as_str().unwrap());
        let opened = xp::io::open(&path, entry["name"].as_str());
        if let Some(cause) = missing_feature(&path).or(entry["refusal"].as_str()) {
            assert_refused(opened, &path, cause);
            continue;
        }
        let dataset = opened?;
        assert_eq!(Value::from(dataset.shape()), entry["shape"]);
        assert_eq!(dataset.dtype().name(), entry["dtype"], "{entry}");
        assert_eq!(digest(&dataset, &entry)?, entry["digest"], "{entry}");

        let Some(stats) = stream::reduce(&dataset, RunningStats::new())? else {
            assert_eq!(entry["count"], 0);
            continue;
        };
        assert_eq!(stats.count.item()?, entry["count"], "{entry}");
        let (min, max) = (stats.min.astype()?, stats.max.astype()?);
        let found = [
            ("sum", stats.sum),
            ("min", min),
            ("max", max),
            ("mean", stats.mean),
            ("var", stats.var),
        ];
        for (key, value) in found {
            assert_close(value.item()?, &entry, key);
        }
    }
    Ok(())
}

#[test]
fn columns_come_out_right_however_a_file_is_cut() -> xp::Result<()> {
    let (_folder, fortran) = scratch("fortran.npy");
    xp::io::save(&fortran, Array::from_fn([3, 2, 70_000], |i| (i[0] * i[2] + i[1]) as i32)?.mt()?)?;
    let tall = fortran.with_file_name("tall.npy");
    xp::io::save(&tall, Array::from_fn([3, 70_000], |i| (i[0] * i[1]) as i32)?.t()?)?;
    for (path, name) in [
        (fortran, None),
        (tall, None),
        (sample("long.npz"), None),
        (sample("shards.zarr"), None),
        (sample("kinds-new.h5"), Some("long")),
    ] {
        if missing_feature(&path).is_none() {
            let dataset = xp::io::open(&path, name)?;
            assert!(dataset.slab_count() > 1);
            let stats = stream::reduce(&dataset, RunningStats::per_column())?.unwrap();
            let whole = dataset.load()?.astype::<f64>()?;
            assert_eq!(stats.sum, xp::sum(&whole, 0)?);
            approx::assert_relative_eq!(stats.var, xp::var(&whole, 0)?, max_relative = 1e-13);
        }
    }
    Ok(())
}

#[test]
fn any_byte_but_zero_is_true() -> xp::Result<()> {
    let (_folder, path) = scratch("odd.npy");
    let header = "{'descr': '|b1', 'fortran_order': False, 'shape': (4,)}";
    std::fs::write(&path, npy(header, &[0, 1, 2, 255])).unwrap();
    let dataset = xp::io::open(&path, None)?;
    for read in [dataset.load()?, super::saving::map(&dataset)?, dataset.slab(0)?.values().clone()]
    {
        assert_eq!(read.dtype(), DType::Bool);
        assert_eq!(read.astype::<u8>()?, array![0, 1, 1, 1]);
    }
    Ok(())
}

#[test]
fn each_part_of_a_complex_number_is_swapped() -> xp::Result<()> {
    let (_folder, path) = scratch("complex.npy");
    let data = [1.0, 2.0, 3.0, -4.0].map(f32::to_be_bytes).concat();
    let header = r#"{"shape":(2,),"fortran_order":False,u'descr':'>c8'}"#;
    std::fs::write(&path, npy(header, &data)).unwrap();
    let expected = array![xp::Complex::new(1.0f32, 2.0), xp::Complex::new(3.0, -4.0)].into_dyn();
    assert_eq!(xp::io::load(&path)?, expected);
    if cfg!(feature = "hdf5") {
        assert_eq!(xp::io::open(sample("kinds-old.h5"), "complex")?.load()?, expected);
    }
    Ok(())
}

#[cfg(feature = "npz")]
#[test]
fn compressed_slabs_can_be_read_in_any_order() -> xp::Result<()> {
    let dataset = xp::io::open(sample("long.npz"), None)?;
    let slabs: Vec<_> = dataset.slabs().collect::<xp::Result<_>>()?;
    for index in [2, 0, 2, 1, 1] {
        assert_eq!(dataset.slab(index)?.values(), slabs[index].values());
    }
    assert_refused(dataset.slab(3), &sample("long.npz"), "no slab 3");
    Ok(())
}

#[cfg(feature = "netcdf")]
#[test]
fn missing_values_are_left_out_of_columns_and_behind_a_transform() -> xp::Result<()> {
    use xparray::stream::Accumulator;

    let dataset = xp::io::open(sample("conventions-3.nc"), "nan-fill")?;
    let values = dataset.load()?.astype::<f64>()?;
    let is_present = !xp::isnan(&values)?;
    let negated = RunningStats::per_column().behind(|x| xp::negative(x));
    let stats = stream::reduce(&dataset, negated)?.unwrap();
    assert_eq!(stats.count, xp::count_nonzero(&is_present, 0)?);
    assert_eq!(stats.sum, -xp::sum(xp::where_(&is_present, &values, 0.0)?, 0)?);

    let reshaping = RunningStats::new().behind(|x| xp::sum(x, 0));
    assert!(stream::reduce(&dataset, reshaping).unwrap_err().to_string().contains("missing"));

    let rows = RunningStats::per_column();
    assert!(
        stream::reduce(&xp::io::open(sample("conventions-4.nc"), "all-missing")?, rows)?.is_none()
    );
    Ok(())
}

#[cfg(feature = "netcdf")]
#[test]
fn a_wide_integer_beside_missing_ones_is_never_rounded() -> xp::Result<()> {
    let odd = (1i64 << 53) + 1;
    for path in [sample("wide-4.nc"), sample("wide-5.nc")] {
        let dataset = xp::io::open(&path, "beyond-floats")?;
        assert_refused(dataset.load(), &path, &format!("would round {odd}; use load_masked"));
        let (values, missing) = dataset.load_masked()?;
        let first_row = xp::where_(&missing, 0, &values)?.slice(xp::s![0])?;
        assert_eq!(first_row, array![odd, 0, 1, 1, 1, 1, 1].into_dyn());
        let stats = stream::reduce(&dataset, RunningStats::new())?.unwrap();
        assert_eq!(stats.max.astype::<i64>()?.item()?, odd);
        assert_eq!(stats.count.item()?, 54);
    }
    Ok(())
}

#[cfg(feature = "netcdf")]
#[test]
fn a_name_in_a_classic_file_ends_at_a_zero_byte() -> xp::Result<()> {
    let (_folder, path) = scratch("renamed.nc");
    let mut bytes = std::fs::read(sample("classic.nc")).unwrap();
    let name = bytes.windows(5).position(|window| window == b"\x04data").unwrap();
    bytes[name + 4] = 0;
    std::fs::write(&path, bytes).unwrap();
    assert_eq!(xp::io::names(&path)?, ["dat"]);
    assert_eq!(xp::io::open(&path, "dat")?.shape(), [47, 32]);
    Ok(())
}

#[cfg(feature = "safetensors")]
#[test]
fn the_codes_of_float8_that_are_not_finite() -> xp::Result<()> {
    for (name, expected) in [
        ("e4m3fn", "[NaN, NaN]"),
        ("e5m2", "[inf, NaN, NaN, NaN, -inf, NaN, NaN, NaN]"),
        ("e4m3fnuz", "[NaN]"),
        ("e5m2fnuz", "[NaN]"),
        ("e8m0fnu", "[NaN]"),
    ] {
        let dataset = xp::io::open(sample("float8.safetensors"), &*format!("{name}-others"))?;
        let values: Array<f32> = dataset.load()?.try_into()?;
        assert_eq!(format!("{:?}", values.to_vec()?), expected);
    }
    Ok(())
}

#[cfg(feature = "zarr")]
#[test]
fn a_transform_cannot_merge_different_columns() -> xp::Result<()> {
    use xparray::stream::Accumulator;

    let dataset = xp::io::open(sample("shards.zarr"), None)?;
    assert!(dataset.slab(0)?.values().shape()[1] < dataset.shape()[1], "slabs hold parts of rows");
    let first_two = RunningStats::per_column().behind(|x| x.slice(xp::s![.., ..2]));
    let message = stream::reduce(&dataset, first_two).unwrap_err().to_string();
    assert!(message.contains("changed the shape of a row"), "{message}");

    let as_one_row = RunningStats::per_column().behind(|x| xp::expand_dims(xp::max(x, 0)?, 0));
    let stats = stream::reduce(&dataset, as_one_row)?.unwrap();
    assert_eq!(stats.max, xp::max(dataset.load()?, 0)?);
    Ok(())
}

#[test]
fn a_wrong_name_gets_the_right_ones() {
    for (file, names) in [
        ("plain.npy", &[""][..]),
        ("deflated.npz", &["grid", "title"]),
        ("model.safetensors", &["b", "w"]),
        ("v3.zarr", &["data"]),
        ("sharded.zarr", &[""]),
        ("gzip.hdf5", &["run/data", "run/other"]),
        ("packed.nc", &["data"]),
    ] {
        let path = sample(file);
        if missing_feature(&path).is_none() {
            assert_eq!(xp::io::names(&path).unwrap(), names);
            assert_refused(xp::io::open(&path, "run"), &path, "no array named \"run\"");
            assert_refused(xp::io::open(&path, "run"), &path, names[0]);
        }
    }
}
