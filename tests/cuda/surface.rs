//! What users meet above the back end: two devices, host reads, printing, files and DLPack.

use std::fmt::Debug;

use approx::{assert_abs_diff_eq, assert_abs_diff_ne};
use xparray::foreign::{self, DLPack};
use xparray::stream::{self, RunningStats};
use xparray::{self as xp, Array, Device, ErrorKind, Result, array, s};

use crate::support::GPU;

fn gpu<T: xp::ElementType>(x: Array<T>) -> Array<T> {
    x.to_device(GPU).unwrap()
}

#[track_caller]
fn assert_refused<T: Debug>(result: Result<T>, words: &[&str]) {
    let error = result.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Device, "{error}");
    assert!(words.iter().all(|word| error.to_string().contains(word)), "{error}");
}

#[track_caller]
fn assert_mixed<T: Debug>(result: Result<T>) {
    assert_refused(result, &["cpu", "cuda:0"]);
}

#[track_caller]
fn assert_on_gpu<T: xp::ElementType>(result: Result<Array<T>>, expected: Array<T>) {
    let result = result.unwrap();
    assert_eq!((result.device(), &result), (GPU, &expected));
}

#[test]
fn operands_on_two_devices_are_refused() -> Result<()> {
    for host in [array![1.0, 2.0], Array::from(1.0), xp::zeros(0, ..)?] {
        let x = gpu(host.clone());
        assert_mixed(xp::add(&x, &host));
        assert_mixed(xp::add(host.clone(), &x));
        assert_mixed((2.0 * x.lazy() + &host).eval());
        assert_mixed(xp::where_(xp::isnan(&host)?, &x, 0.0));
        assert_mixed(xp::clip(&x, &host, 3.0));
        assert_mixed(xp::stack([&host, &x], 0));
        assert_mixed(xp::concat([&x, &host], None));
        assert_mixed(xp::broadcast_arrays([&x, &host]));
        assert_mixed(xp::isin(&x, &host, ..));
        assert_mixed(xp::extra::isclose(&x, &host, ..));
    }
    let (x, host, places) = (gpu(array![1.0, 2.0]), array![1.0, 2.0], array![1i64, 0]);
    assert_mixed(x.slice(s![&places]));
    assert_mixed(x.slice(s![Array::from(true)]));
    assert_mixed(host.slice(s![gpu(array![true, false])]));
    assert_mixed(xp::take(&x, &places, 0));
    assert_mixed(xp::repeat(&x, Array::from(2), 0));
    assert_mixed(xp::meshgrid([&x, &host], ..));
    assert_mixed(xp::matmul(&x, &host));
    assert_mixed(xp::searchsorted(&x, Array::from(1.0), ..));
    assert_mixed(xp::searchsorted(&x, 1.0, xp::Side::Left.sorter(&places)));
    assert_mixed(xp::diff(&x, xp::axis(0).prepend(&host)));
    Ok(())
}

#[test]
fn a_refused_write_leaves_its_target() {
    for (here, there) in [(GPU, Device::Cpu), (Device::Cpu, GPU)] {
        let mut x = array![1.0, 2.0].to_device(here).unwrap();
        let places = array![1i64, 0].to_device(here).unwrap();
        for other in [array![7.0, 8.0], Array::from(7.0)] {
            let other = other.to_device(there).unwrap();
            assert_mixed(x.assign(&other));
            assert_mixed(x.assign(other.lazy() + 1.0));
            assert_mixed(x.set(s![..], &other));
            assert_mixed(x.set(s![&places], &other));
            assert_mixed(xp::extra::put(&mut x, &places, &other, 0));
            assert_mixed(xp::extra::scatter(&mut x, s![&places], &other, xp::extra::Combine::Add));
        }
        assert_mixed(x.set(s![places.to_device(there).unwrap()], 0.0));
        assert_eq!((x.device(), x), (here, array![1.0, 2.0]));
    }
}

#[test]
fn the_host_is_told_to_move_what_it_would_read() {
    for mut x in [gpu(array![1.0]), gpu(xp::zeros(0, ..).unwrap())] {
        let advice = ["cuda:0", "to_device"];
        assert_refused(x.to_vec(), &advice);
        assert_refused(x.as_slice(), &advice);
        assert_refused(x.view().iter(), &advice);
        assert_refused(x.map(|value| value), &advice);
        assert_refused(x.as_ndarray(), &advice);
        assert_refused(foreign::as_ptr(&x), &advice);
        assert_refused(x.view_mut().unwrap().into_slice(), &advice);
        assert_refused(ndarray::ArrayD::try_from(x), &advice);
    }
    assert_refused(gpu(array![1.0]).item(), &["to_device"]);
}

#[test]
fn scalars_and_lists_go_with_any_device() -> Result<()> {
    let mut x = gpu(array![1.0, 2.0]);
    assert_on_gpu((3.0 - x.lazy()).eval(), array![2.0, 1.0]);
    assert_on_gpu(xp::isin(&x, 2.0, ..), array![false, true]);
    assert_on_gpu(xp::isin(2.0, &x, ..), Array::from(true));
    assert_on_gpu(xp::searchsorted(&x, 1.5, ..), Array::from(1));
    assert_on_gpu(xp::extra::isclose(2.0, &x, ..), array![false, true]);
    assert_on_gpu(xp::tril(xp::broadcast_to(&x, [2, 2])?, 0), array![[1.0, 0.0], [1.0, 2.0]]);
    assert_on_gpu(x.slice(s![[1, -2]]), array![2.0, 1.0]);
    x.set(s![[0]], 5.0)?;
    assert_on_gpu(Ok(x), array![5.0, 2.0]);
    #[cfg(feature = "linalg")]
    {
        let matrix = gpu(array![[2.0, 0.0], [0.0, 0.01]]);
        assert_on_gpu(xp::linalg::matrix_rank(&matrix, ..), Array::from(2));
        assert_on_gpu(xp::linalg::matrix_rank(&matrix, 0.1), Array::from(1));
        assert_mixed(xp::linalg::matrix_rank(&matrix, Array::from(0.1)));
    }
    Ok(())
}

#[test]
fn results_of_nothing_stay_on_the_device() -> Result<()> {
    let none = gpu(xp::zeros::<f64>(0, ..)?);
    assert_on_gpu(xp::add(&none, 1.0), xp::zeros(0, ..)?);
    assert_on_gpu(xp::concat([&none, &none], 0), xp::zeros(0, ..)?);
    assert_on_gpu(xp::sum(&none, ..), Array::from(0.0));
    assert_on_gpu(xp::extra::logsumexp(&none, ..), Array::from(f64::NEG_INFINITY));
    assert_eq!(xp::from_dlpack(DLPack::versioned(&none, false)?, ..)?.device(), GPU);
    Ok(())
}

#[test]
fn moving_is_a_copy_that_can_be_forbidden() -> Result<()> {
    let (x, options) = (array![1.0], || xp::copy(false).device(GPU));
    assert_eq!(xp::asarray(&x, options()).unwrap_err().kind(), ErrorKind::Layout);
    assert_eq!(xp::reshape(&x, 1, options()).unwrap_err().kind(), ErrorKind::Layout);
    let tensor = DLPack::versioned(&x, false)?;
    assert_eq!(xp::from_dlpack(tensor, options()).unwrap_err().kind(), ErrorKind::Layout);
    assert_on_gpu(xp::asarray(gpu(x.clone()), options()), x);
    Ok(())
}

#[test]
fn arrays_compare_by_value_across_devices() {
    let x = gpu(array![1.0, 2.0]);
    assert_eq!(x, array![1.0, 2.0]);
    assert_ne!(gpu(array![1.0, 3.0]), x);
    assert_abs_diff_eq!(x, array![1.0, 2.01], epsilon = 0.1);
    assert_abs_diff_ne!(x, array![1.0, 2.2], epsilon = 0.1);
}

#[test]
fn printing_shows_what_the_host_would() -> Result<()> {
    let shapes: [&[usize]; 6] = [&[], &[0, 3], &[2, 3], &[2000], &[9, 1, 5, 40], &[7; 6]];
    for shape in shapes {
        let size = shape.iter().product::<usize>() as i64;
        let host = xp::reshape(xp::arange(0, size, 1, ..)?, shape, ..)?;
        assert_eq!(xp::flip(gpu(host.clone()), ..)?.to_string(), xp::flip(host, ..)?.to_string());
    }
    assert_eq!(format!("{:?}", gpu(array![1u8])), "array([1], dtype=uint8, device=cuda:0)");
    // No memory holds all of this one.
    let huge = xp::broadcast_to(gpu(array![1i64, 2]), [1i64 << 50, 2])?;
    assert_eq!(huge.to_string().matches("[1, 2]").count(), 6);
    Ok(())
}

#[test]
fn files_and_statistics_take_the_values() -> Result<()> {
    let host = array![[1.0, 2.0, 3.0], [4.0, 5.0, 9.0]].t()?;
    let x = gpu(host.t()?).t()?;
    let formats = [
        ("npy", true),
        ("npz", cfg!(feature = "npz")),
        ("safetensors", cfg!(feature = "safetensors")),
        ("csv", cfg!(feature = "csv")),
    ];
    for (extension, _) in formats.into_iter().filter(|&(_, is_built)| is_built) {
        let name = format!("surface-{}.{extension}", std::process::id());
        let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        let saved = |x| xp::io::save(&path, x).map(|()| std::fs::read(&path).unwrap());
        assert_eq!(saved(&x)?, saved(&host)?, "{extension}");
        std::fs::remove_file(path).unwrap();
    }
    assert_eq!(stream::reduce(&x, RunningStats::per_column())?.unwrap().mean, array![2.0, 6.0]);
    Ok(())
}

#[test]
fn dlpack_carries_the_memory_of_a_gpu() -> Result<()> {
    let x = gpu(array![[1.0, 2.0], [3.0, 4.0]]).t()?;
    for tensor in [DLPack::versioned(&x, false)?, DLPack::legacy(&x, false)?] {
        let mut y: Array<f64> = xp::from_dlpack(tensor, xp::copy(false))?.try_into()?;
        assert!(foreign::is_imported(&y) && foreign::byte_strides(&y) == [8, 16]);
        y += 1.0;
        assert_on_gpu(Ok(y), array![[2.0, 4.0], [3.0, 5.0]]);
    }
    let on_host =
        xp::from_dlpack(DLPack::versioned(&x, true)?, xp::copy(true).device(Device::Cpu))?;
    assert_eq!(Array::<f64>::try_from(on_host)?.to_vec()?, [1.0, 3.0, 2.0, 4.0]);
    Ok(())
}

#[test]
fn a_device_that_does_not_exist_is_named() {
    assert_refused(array![1].to_device(Device::Cuda(70_000)), &["cuda:70000"]);
    assert_refused(Device::Cuda(70_000).synchronize(), &["cuda:70000"]);
    GPU.synchronize().unwrap();
}
