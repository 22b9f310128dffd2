//! What is launched, compiled and copied. Only the stand-in counts.

use std::fs;

use xparray::{self as xp, Array, Device, ErrorKind, Result, array, s};

use crate::support::{GPU, counted, is_standin};

fn ramp(len: usize) -> Result<Array<f32>> {
    Array::from_fn(len, |index| (index[0] % 4) as f32)?.to_device(GPU)
}

#[test]
fn a_chain_and_its_reduction_are_one_kernel_and_a_second_pass() {
    let counts = counted(&[], || {
        let x = ramp(100_000)?;
        let total = xp::sum(xp::maximum(x.lazy() * &x - 2.0, 0.0) + 1.0, ..)?;
        assert_eq!(total.to_device(Device::Cpu)?.item()?, 325_000.0);
        Ok(())
    });
    if let Some(counts) = counts {
        assert_eq!(counts["launches"], 2);
        assert_eq!([&counts["bytes_to_device"], &counts["bytes_to_host"]], [400_000, 4]);
    }
}

#[test]
fn only_lengths_and_verdicts_cross_to_the_host() {
    let counts = counted(&[], || {
        let mut x = ramp(3000)?;
        let order = xp::argsort(&x, ..)?;
        x.set(s![&order], xp::cumulative_sum(&x, ..)?)?;
        let distinct = xp::unique_all(xp::concat([xp::roll(&x, 1, ..)?, xp::tile(&x, 2)?], ..)?)?;
        assert_eq!(xp::repeat(&distinct.values, &distinct.counts, ..)?.shape(), [9000]);
        Ok(())
    });
    if let Some(counts) = counts {
        let moved = ["bytes_to_device", "bytes_to_host"].map(|name| counts[name].as_u64().unwrap());
        assert!(moved[0] < 12_000 + 100 && moved[1] < 100, "{moved:?}");
    }
}

#[test]
fn a_loop_compiles_once_and_a_damaged_cache_is_mended() {
    let cache = tempfile::tempdir().unwrap();
    let run = || {
        counted(&[("XPARRAY_CACHE_DIR", cache.path().to_str().unwrap())], || {
            for len in 1..20 {
                let x = xp::add(ramp(len)?, len as f64)?.to_device(Device::Cpu)?;
                assert_eq!(x.slice(s![0])?.item()?, len as f32);
            }
            Ok(())
        });
        let files = fs::read_dir(cache.path().join("kernels")).unwrap();
        let [file] = &Vec::from_iter(files)[..] else { panic!("there is not just one kernel") };
        let path = file.as_ref().unwrap().path();
        (fs::read(&path).unwrap(), fs::metadata(&path).unwrap().modified().unwrap(), path)
    };
    let (image, written, path) = run();
    assert_eq!(run().1, written);
    fs::write(path, &image[..image.len() / 2]).unwrap();
    assert_eq!(run().0.len(), image.len());
}

#[test]
fn freed_memory_is_used_again_and_a_full_gpu_recovers() {
    counted(&[("STANDIN_MEMORY", "100000000")], || {
        for megabytes in [60, 70, 10, 80] {
            let _ = xp::empty::<u8>(megabytes * 1_000_000, GPU)?;
        }
        let too_many = if is_standin() { 100_000_001i64 } else { 1 << 50 };
        let error = xp::empty::<u8>(too_many, GPU).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Allocation);
        assert!(error.to_string().contains(&format!("cuda:0 has no room for {too_many} bytes")));
        xp::memory::empty_cache();
        assert_eq!(xp::add(ramp(2)?, 1.0)?.to_device(Device::Cpu)?, array![1.0, 2.0]);
        Ok(())
    });
}

#[test]
fn a_compiler_newer_than_the_driver_is_named() {
    if is_standin() {
        counted(&[("STANDIN_DRIVER", "12040")], || {
            let error = xp::add(ramp(2)?, 1.0).unwrap_err().to_string();
            assert!(
                error.contains("is that of CUDA 13") && error.ends_with("xparray[cuda12]"),
                "{error}"
            );
            Ok(())
        });
    }
}

#[test]
fn threads_share_arrays_on_every_gpu() -> Result<()> {
    let gpus = &xp::info::devices()[1..];
    let arrays: Vec<_> =
        gpus.iter().map(|&gpu| ramp(100)?.to_device(gpu)).collect::<Result<_>>()?;
    assert!(!arrays.is_empty());
    std::thread::scope(|scope| {
        for (number, x) in arrays.iter().cycle().take(6).enumerate() {
            scope.spawn(move || {
                let total = xp::sum(x.lazy() + number as f64, ..).unwrap();
                assert_eq!(total.device(), x.device());
                let total = total.to_device(Device::Cpu).unwrap().item().unwrap();
                assert_eq!(total, (150 + 100 * number) as f32);
            });
        }
    });
    Ok(())
}

#[test]
#[ignore = "it needs 9 GiB on the GPU, and takes minutes on the stand-in"]
fn an_array_may_have_more_elements_than_32_bits_count() {
    counted(&[("STANDIN_OPTIMISE", "1")], || {
        let len = (1i64 << 32) + 4099;
        let on_host = |x: Array<i64>| x.to_device(Device::Cpu)?.to_vec();
        let mut x = xp::full(len, 1u8, GPU)?;
        let marked = array![7, len - 4000, len - 1].to_device(GPU)?;
        x.set(s![&marked], array![2u8, 3, 2].to_device(GPU)?)?;
        x += 1;
        assert_eq!(on_host(x.slice(s![&marked])?.astype()?)?, [3, 4, 3]);
        assert_eq!(on_host(xp::sum(&x, ..)?.astype()?)?, [2 * len + 4]);
        assert_eq!(on_host(xp::argmax(&x, ..)?)?, [len - 4000]);
        assert_eq!(on_host(xp::nonzero(xp::greater(&x, 2)?)?.remove(0))?, on_host(marked)?);
        let columns = xp::sum(xp::reshape(x.slice(s![3..])?, [-1, 16], ..)?, 0)?;
        assert_eq!(on_host(xp::sum(columns, ..)?.astype()?)?, [2 * len - 2]);
        Ok(())
    });
}
