//! Creation, manipulation and data type functions, `extra` and `random`.

use std::fmt::Debug;

use xparray::extra::{isclose, logsumexp, rtol, sliding_window_view};
use xparray::{
    self as xp, Array, Complex, DType, DTypeKind, DynArray, ErrorKind, RealFloating, Result,
    Scalar, View, array, f16, s,
};

#[track_caller]
fn refuses<T: Debug>(result: Result<T>, kind: ErrorKind, function: &str) {
    let error = result.unwrap_err();
    assert_eq!(error.kind(), kind, "{error}");
    assert!(error.to_string().starts_with(&format!("{function}: ")), "{error}");
}

/// The same values, numbered from `first`, in row-major, column-major and reversed layouts.
fn layouts(shape: &[usize], first: i32) -> Result<[Array<i32>; 3]> {
    let x = Array::from_vec(shape, (first..).take(shape.iter().product()).collect())?;
    let backward: Vec<usize> = (0..shape.len()).rev().collect();
    let columns = xp::asarray(xp::permute_dims(&x, &backward)?, xp::copy(true))?;
    let reversed = xp::asarray(xp::flip(&x, ..)?, xp::copy(true))?;
    Ok([x, xp::permute_dims(columns, &backward)?, xp::flip(reversed, ..)?])
}

/// The place in row-major order of the index whose entry along each axis is `entry(axis)`.
fn place(shape: &[usize], entry: impl Fn(usize) -> usize) -> i32 {
    (0..shape.len()).fold(0, |place, axis| place * shape[axis] + entry(axis)) as i32
}

/// Tiny, long, narrow, wide and large enough for threads.
const SHAPES: [&[usize]; 8] =
    [&[1], &[70_001], &[3, 5], &[40_003, 3], &[900, 7], &[500, 13], &[3, 4, 5], &[520, 517]];

#[test]
fn element_types_are_inferred() -> Result<()> {
    fn ramp<T: RealFloating>(end: T, n: usize) -> Result<Array<T>> {
        let steps = xp::arange(0, n, 1, xp::dtype::<T>())?;
        let line = xp::linspace(T::zero(), end, n, ..)?;
        Ok(steps + line + xp::full(n, end, ..)? * xp::ones::<T>(n, ..)?)
    }
    assert_eq!(ramp(2.0f32, 3)?, array![2.0, 4.0, 6.0]);
    assert_eq!(xp::arange(0, 3, 1, ..)?, array![0, 1, 2]);
    assert_eq!(xp::arange(3usize, 0, -1, ..)?.dtype(), DType::Int64);
    assert_eq!((xp::linspace(0.0, 1.0, 3, ..)? * 2).dtype(), DType::Float64);
    let inferred: Array<f32> = xp::arange(0.0, 1.0, 0.5, ..)?;
    assert_eq!(inferred, xp::asarray([0.0, 0.5], ..)?);

    let [zero, one, half] = [Scalar::Int(0), Scalar::Int(1), Scalar::Real(0.5)];
    assert_eq!(xp::arange(zero, one, one, ..)?.dtype(), DType::Int64);
    assert_eq!(xp::arange(zero, one, half, ..)?.dtype(), DType::Float64);
    assert_eq!(xp::linspace(zero, one, 2, ..)?.dtype(), DType::Float64);
    assert_eq!(xp::full(1, Scalar::Bool(true), ..)?.dtype(), DType::Bool);
    assert_eq!(xp::ones_like(array![3u8].into_dyn(), None)?.dtype(), DType::UInt8);
    assert_eq!(xp::zeros(1, None)?.dtype(), DType::Float64);
    Ok(())
}

#[test]
fn fills_keep_their_value_or_refuse() -> Result<()> {
    assert!(xp::full(2, -0.0f64, ..)?.iter()?.all(f64::is_sign_negative));
    assert_eq!(xp::full_like(array![1u8], 2.0, ..)?, array![2]);
    refuses(xp::full_like(array![1u8], 2.5, ..), ErrorKind::Value, "full_like");
    refuses(xp::full(1, 256, DType::UInt8), ErrorKind::Overflow, "full");
    refuses(xp::full(1, Complex::new(1.0, 1.0), DType::Float64), ErrorKind::DType, "full");
    assert_eq!(
        xp::eye::<bool>([3, 2], xp::k(-2))?.to_vec()?,
        [false, false, false, false, true, false]
    );
    Ok(())
}

#[test]
fn asarray_copies_only_when_it_must() -> Result<()> {
    let elements = vec![1, 2];
    let address = elements.as_ptr();
    let x = xp::asarray(elements, xp::copy(false))?;
    assert_eq!(xp::asarray(&x, ..)?.as_slice()?.as_ptr(), address);
    assert_ne!(xp::asarray(&x, xp::copy(true))?.as_slice()?.as_ptr(), address);
    let view = View::from_slice(2, &[1, 2])?;
    refuses(xp::asarray(&view, xp::copy(false)), ErrorKind::Layout, "asarray");
    refuses(xp::reshape(&view, -1, xp::copy(false)), ErrorKind::Layout, "reshape");
    refuses(xp::asarray(vec![vec![1], vec![]], ..), ErrorKind::Shape, "asarray");
    assert_eq!(xp::asarray(Vec::<[u8; 3]>::new(), ..)?.shape(), [0, 3]);
    assert_eq!(xp::broadcast_to(view, [1usize << 40, 2])?.size(), 1 << 41);
    Ok(())
}

#[test]
fn ranges_are_exact_at_the_extremes() -> Result<()> {
    let big = 1i64 << 58;
    assert_eq!(xp::arange(0, 3 * big + 1, big, ..)?, array![0, big, 2 * big, 3 * big]);
    assert_eq!(
        xp::arange(u64::MAX, 0, -(1i128 << 63), xp::dtype::<u64>())?,
        array![u64::MAX, u64::MAX / 2]
    );
    assert_eq!(xp::arange(127, -129, -255, xp::dtype::<i8>())?, array![127, -128]);
    let singles = xp::arange((1 << 24) - 8, (1 << 24) + 993, 1, xp::dtype::<f32>())?;
    assert_eq!(singles.iter()?.last(), Some(16_778_208.0));
    let huge = 2f64.powi(1023);
    assert_eq!(
        xp::arange(-1.5 * huge, 1.75 * huge, 1.5 * huge, ..)?,
        array![-1.5, 0.0, 1.5] * huge
    );
    assert_eq!(xp::arange(2.0, 3.0, xp::INF, ..)?, array![2.0]);
    assert_eq!(xp::arange(0, 200_000, 1, ..)?, (0..200_000).collect::<Array<i64>>());
    refuses(xp::arange(0, 257, 1, DType::UInt8), ErrorKind::Overflow, "arange");
    refuses(xp::arange(0, 1, 0, ..), ErrorKind::Value, "arange");
    refuses(xp::arange(0.0, xp::NAN, 1.0, ..), ErrorKind::Value, "arange");
    refuses(xp::arange(0.0, xp::INF, 1.0, ..), ErrorKind::Shape, "arange");
    refuses(xp::arange(i128::MIN, i128::MAX, 1, ..), ErrorKind::Shape, "arange");
    Ok(())
}

#[test]
fn linspace_rounds_once() -> Result<()> {
    let quotients: Array<f64> = (-30_000..=70_000).map(|i| f64::from(i) / 10_000.0).collect();
    assert_eq!(xp::linspace(-3.0, 7.0, 100_001, ..)?, quotients);
    assert_eq!(xp::linspace(0.1, 0.1, 97, ..)?, xp::full(97, 0.1, ..)?);
    let ends = xp::linspace(-7.3, 0.1, 50, ..)?.to_vec()?;
    assert_eq!([ends[0], ends[49]], [-7.3, 0.1]);
    assert_eq!(xp::linspace(f64::MIN, f64::MAX, 3, ..)?, array![f64::MIN, 0.0, f64::MAX]);
    assert_eq!(xp::linspace(0.0, 1e-323, 3, ..)?, array![0.0, 5e-324, 1e-323]);
    assert_eq!(xp::linspace(4.0, 9.0, 1, ..)?, array![4.0]);
    let z = Complex::new;
    let diagonal = xp::linspace(z(0.0, 2.0), z(2.0, 0.0), 2, xp::endpoint(false))?;
    assert_eq!(diagonal, array![z(0.0, 2.0), z(1.0, 1.0)]);
    refuses(xp::linspace(0.0, 1.0, -1, ..), ErrorKind::Value, "linspace");
    refuses(xp::linspace(0, 1, 2, DType::Int8), ErrorKind::DType, "linspace");
    Ok(())
}

#[test]
fn joins_put_every_element_in_its_place() -> Result<()> {
    for shape in SHAPES {
        let size = shape.iter().product::<usize>() as i32;
        for (axis, (a, b)) in (0..shape.len())
            .flat_map(|axis| [0, 1, 2].map(|layout| (axis, (layout, (layout + 1) % 2))))
        {
            let pair = [&layouts(shape, 0)?[a], &layouts(shape, size)?[b]];
            let joined = xp::concat(pair, axis)?;
            assert_eq!(joined.shape()[axis], 2 * shape[axis]);
            let expected = Array::from_fn(joined.shape(), |at| {
                (at[axis] / shape[axis]) as i32 * size + place(shape, |i| at[i] % shape[i])
            })?;
            assert_eq!(joined, expected, "{shape:?} along {axis}");

            let stacked = xp::stack(pair, axis + 1)?;
            assert_eq!(xp::unstack(&stacked, axis + 1)?.iter().collect::<Vec<_>>(), pair);
        }
    }
    let pieces: Vec<Array<i32>> =
        (0..900).map(|n| (n * (n - 1) / 2..).take(n as usize).collect()).collect();
    assert_eq!(xp::concat(&pieces, ..)?, (0..900 * 899 / 2).collect::<Array<i32>>());
    Ok(())
}

#[test]
fn column_slices_are_joined_where_they_lie() -> Result<()> {
    for (rows, width) in
        [1, 50, 9000].into_iter().flat_map(|rows| [1, 3, 7, 12, 40].map(|w| (rows, w)))
    {
        let [x, ..] = layouts(&[rows, width + 5], 0)?;
        let upside_down = xp::flip(x.slice(s![.., 2..2 + width])?, 0)?;
        let first_row = xp::broadcast_to(x.slice(s![..1, ..width])?, [rows, width])?;
        let joined = xp::concat([upside_down, first_row, x.slice(s![.., 5..])?], 1)?;
        let expected = Array::from_fn([rows, 3 * width], |at| {
            let [row, first] = [[rows - 1 - at[0], 2], [0, 0], [at[0], 5]][at[1] / width];
            (row * (width + 5) + first + at[1] % width) as i32
        })?;
        assert_eq!(joined, expected, "{rows} rows of {width}");
    }
    Ok(())
}

#[test]
fn a_column_spreads_over_short_rows_at_every_element_size() -> Result<()> {
    for (&dtype, count) in DType::ALL.iter().flat_map(|dtype| (2..=9).map(move |n| (dtype, n))) {
        let cast = |x: Array<i32>| xp::astype(x, dtype, ..);
        let x = cast((0..5003).map(|i| i % 101).collect())?;
        let expected = cast((0..5003 * count).map(|i| i / count % 101).collect())?;
        assert_eq!(xp::repeat(x, count, 0)?, expected, "{count} times {dtype}");
    }
    Ok(())
}

#[test]
fn large_items_repeat_by_their_own_counts() -> Result<()> {
    for x in layouts(&[2, 4, 300], 0)? {
        let source = [0, 0, 2, 3, 3, 3];
        let expected =
            Array::from_fn([2, 6, 300], |at| (at[0] * 1200 + source[at[1]] * 300 + at[2]) as i32)?;
        assert_eq!(xp::repeat(&x, array![2u8, 0, 1, 3], 1)?, expected);
    }
    Ok(())
}

#[test]
fn stacked_columns_alternate() -> Result<()> {
    for (count, len) in (1..=5).flat_map(|count| [0, 1, 37, 300_007].map(|len| (count, len))) {
        let columns: Vec<Array<i32>> =
            (0..count).map(|first| (0..len).map(|row| row * count + first).collect()).collect();
        let stacked = xp::stack(&columns, 1)?;
        assert_eq!(stacked.shape(), [len as usize, count as usize]);
        assert!(stacked.iter()?.eq(0..len * count), "{count} columns of {len}");
    }
    Ok(())
}

#[test]
fn rolls_tiles_repeats_and_triangles_follow_their_definitions() -> Result<()> {
    for shape in SHAPES {
        for x in layouts(shape, 0)? {
            let axes: Vec<usize> = (0..shape.len()).collect();
            let rolled = Array::from_fn(shape, |at| place(shape, |i| (at[i] + 2) % shape[i]))?;
            assert_eq!(xp::roll(&x, -2, &axes)?, rolled, "{shape:?}");

            let doubled: Vec<usize> = shape.iter().map(|len| 2 * len).collect();
            let tiled = Array::from_fn(&doubled, |at| place(shape, |i| at[i] % shape[i]))?;
            assert_eq!(xp::tile(&x, vec![2; shape.len()])?, tiled, "{shape:?}");

            for &axis in &axes {
                for pattern in [&[3][..], &[5], &[0, 1, 11, 2]] {
                    let counts = pattern.iter().copied().cycle().take(shape[axis]);
                    let sources: Vec<usize> =
                        counts.clone().enumerate().flat_map(|(i, n)| vec![i; n as usize]).collect();
                    let mut grown = shape.to_vec();
                    grown[axis] = sources.len();
                    let expected = Array::from_fn(grown, |at| {
                        place(shape, |i| if i == axis { sources[at[i]] } else { at[i] })
                    })?;
                    let repeated = match pattern {
                        &[count] => xp::repeat(&x, count, axis)?,
                        _ => xp::repeat(&x, counts.collect::<Array<i32>>(), axis)?,
                    };
                    assert_eq!(repeated, expected, "{shape:?} along {axis} by {pattern:?}");
                }
            }

            if let [.., rows, columns] = axes[..] {
                let lower = Array::from_fn(shape, |at| {
                    place(shape, |i| at[i]) * i32::from(at[columns] <= at[rows] + 1)
                })?;
                assert_eq!(xp::tril(&x, 1)?, lower);
                assert_eq!(xp::triu(&x, 2)?, &x - lower);
            }
        }
    }
    Ok(())
}

#[test]
fn every_dtype_moves_intact() -> Result<()> {
    for &dtype in DType::ALL {
        let cast = |x: Array<i32>| xp::astype(x, dtype, ..);
        let x = cast(array![[1, 0], [2, 3]])?;
        assert_eq!(xp::concat([&x, &x], 1)?, cast(array![[1, 0, 1, 0], [2, 3, 2, 3]])?);
        assert_eq!(xp::roll(&x, 1, ..)?, cast(array![[3, 1], [0, 2]])?);
        assert_eq!(xp::repeat(&x, array![2u64, 1], 1)?, cast(array![[1, 1, 0], [2, 2, 3]])?);
        assert_eq!(xp::triu(&x, ..)?, cast(array![[1, 0], [0, 3]])?);
    }
    let mixed: [DynArray; 2] = [array![-1i8].into(), array![200u8].into()];
    assert_eq!(xp::concat(&mixed, ..)?, array![-1i16, 200].into_dyn());
    Ok(())
}

#[test]
fn extreme_arguments_get_a_prompt_answer() -> Result<()> {
    use ErrorKind::{Allocation, Axis, Shape, Value};
    let x = array![[1i8, 2], [3, 4]];
    refuses(xp::zeros::<u8>((1i128 << 64) + 3, ..), Shape, "zeros");
    refuses(xp::zeros::<u8>([1; 65], ..), Shape, "zeros");
    refuses(xp::ones::<f64>([1 << 25, 1 << 25], ..), Allocation, "ones");
    refuses(xp::eye::<f64>(-1, ..), Shape, "eye");
    refuses(xp::reshape(&x, (4, (1i64 << 62) + 1), ..), Shape, "reshape");
    refuses(xp::reshape(&x, [i128::MIN, -1], ..), Shape, "reshape");
    refuses(xp::tile(&x, [1i64 << 40, 1 << 40]), Shape, "tile");
    refuses(xp::tile(&x, [1; 65]), Shape, "tile");
    refuses(xp::repeat(&x, i128::MAX, 0), Shape, "repeat");
    refuses(xp::repeat(&x, array![u64::MAX, 2], 0), Shape, "repeat");
    refuses(xp::repeat(array![1, 2, 3], array![i64::MAX, i64::MAX, 4], 0), Shape, "repeat");
    refuses(xp::repeat(&x, array![1, -1], 0), Value, "repeat");
    refuses(xp::expand_dims(&x, i128::MIN), Axis, "expand_dims");
    refuses(xp::moveaxis(&x, [0, 0], [0, 1]), Axis, "moveaxis");
    refuses(xp::concat([&x; 0], ..), Value, "concat");
    refuses(xp::meshgrid(vec![array![1]; 65], ..), Shape, "meshgrid");
    assert_eq!(xp::roll(&x, [i128::MIN, i128::MAX], [0, 1])?, array![[2, 1], [4, 3]]);
    assert_eq!(xp::tril(&x, i128::MAX)?, xp::triu(&x, i128::MIN)?);
    assert_eq!(xp::eye::<i8>(2, xp::k(i128::MIN))?, xp::zeros_like(&x, ..)?);
    assert_eq!(xp::tile(&x, [1; 64])?.ndim(), 64);

    let hollow = xp::zeros::<i8>([1usize << 61, 0], ..)?;
    assert_eq!(xp::roll(&hollow, 3, [0, 1])?.shape(), hollow.shape());
    assert_eq!(xp::tril(&hollow, ..)?.shape(), hollow.shape());
    assert_eq!(xp::repeat(&hollow, array![2], 0)?.shape(), [1 << 62, 0]);
    assert_eq!(xp::concat([&hollow; 2], 1)?.shape(), hollow.shape());
    refuses(xp::concat([&hollow; 9], 0), Shape, "concat");
    refuses(xp::unstack(&hollow, 0), Allocation, "unstack");
    refuses(xp::reshape(&hollow, [0, -1], ..), Shape, "reshape");
    Ok(())
}

#[test]
fn dtypes_describe_themselves() -> Result<()> {
    let limits = |dtype| xp::finfo(dtype).map(|info| [info.eps, info.max, info.smallest_normal]);
    assert_eq!(limits(DType::Float16)?, [2f64.powi(-10), 65504.0, 2f64.powi(-14)]);
    assert_eq!(limits(DType::BFloat16)?, [2f64.powi(-7), 255.0 * 2f64.powi(120), 2f64.powi(-126)]);
    assert_eq!(xp::iinfo(DType::UInt64)?.max, (1 << 64) - 1);
    refuses(xp::finfo(DType::Int8), ErrorKind::DType, "finfo");
    refuses(xp::result_type([DType::Int64, DType::UInt64]), ErrorKind::DType, "result_type");
    refuses(xp::result_type([1.0]), ErrorKind::DType, "result_type");
    assert_eq!(xp::info::dtypes(.., ..).len(), 13);
    assert_eq!("unsigned integer".parse::<DTypeKind>()?, DTypeKind::UnsignedInteger);
    assert!("float".parse::<DTypeKind>().is_err());
    Ok(())
}

#[test]
fn logsumexp_keeps_small_terms_and_special_values() -> Result<()> {
    let (inf, nan) = (xp::INF, xp::NAN);
    let x = array![[0.0, -50.0], [inf, inf], [-inf, -inf], [inf, -inf], [inf, nan]];
    let sums = logsumexp(&x, 1)?.to_vec()?;
    assert!((sums[0] / 1.928_749_847_963_917_8e-22 - 1.0).abs() < 1e-15);
    assert_eq!(sums[1..4], [inf, -inf, inf]);
    assert!(sums[4].is_nan());
    let nothing = xp::zeros::<f64>([1, 0], ..)?;
    assert_eq!(logsumexp(nothing, xp::axis(1).keepdims(true))?, array![[-inf]]);
    let many = xp::zeros::<f16>(100_000, ..)?;
    assert_eq!(logsumexp(many, ..)?.item()?, f16::from_f64(100_000f64.ln()));
    Ok(())
}

#[test]
fn isclose_neither_overflows_nor_rounds_integers() -> Result<()> {
    let exact = rtol(0.0).atol(0.0);
    let edges = array![i64::MIN, i64::MAX - 1, i64::MAX];
    assert_eq!(isclose(&edges, i64::MAX, exact)?, array![false, false, true]);
    assert_eq!(isclose(&edges, i64::MAX, ..)?, array![false, true, true]);
    let specials = array![xp::INF, -xp::INF, 1.0, xp::NAN];
    assert_eq!(isclose(&specials, xp::INF, ..)?, array![true, false, false, false]);
    assert!(isclose(array![Complex::new(0.0f32, 1.000_001)], Complex::new(0.0, 1.0), ..)?.item()?);
    refuses(isclose(&specials, 0.0, exact.atol(-1.0)), ErrorKind::Value, "isclose");
    refuses(isclose(&specials, array![1.0, 2.0], ..), ErrorKind::Shape, "isclose");
    Ok(())
}

#[test]
fn a_write_to_windows_changes_one_element() -> Result<()> {
    let mut windows = sliding_window_view(array![[1, 2, 3], [4, 5, 6]], [2, 2], ..)?;
    assert_eq!(windows, array![[[[1, 2], [4, 5]], [[2, 3], [5, 6]]]]);
    windows += array![[0, 10], [0, 0]];
    assert_eq!(windows, array![[[[1, 12], [4, 5]], [[2, 13], [5, 6]]]]);
    refuses(sliding_window_view(array![1], 2, ..), ErrorKind::Shape, "sliding_window_view");
    Ok(())
}

#[cfg(feature = "random")]
#[test]
fn random_arrays_cover_their_range_and_no_more() -> Result<()> {
    use rand::SeedableRng;
    use xp::random::{integers, normal, uniform};

    let rng = &mut rand::rngs::StdRng::seed_from_u64(1);
    let coarse = uniform::<xp::bf16>(rng, 20_000, ..)?.astype::<f32>()?;
    assert_eq!(
        [xp::min(&coarse, ..)?.item()?, xp::max(&coarse, ..)?.item()?],
        [0.0, 255.0 / 256.0]
    );
    let bell = normal::<f64>(rng, 20_000, ..)?;
    assert!(xp::mean(&bell, ..)?.item()?.abs() < 0.05);
    assert!((xp::var(&bell, ..)?.item()? - 1.0).abs() < 0.05);
    let small = integers(rng, -128..3, 20_000, xp::dtype::<i8>())?;
    assert_eq!([xp::min(&small, ..)?.item()?, xp::max(&small, ..)?.item()?], [-128, 2]);
    assert!(xp::max(integers(rng, 0.., 99, xp::dtype::<u64>())?, ..)?.item()? > 1 << 63);
    refuses(integers(rng, 0..0, 1, ..), ErrorKind::Value, "integers");
    refuses(integers(rng, 0..=256, 1, DType::UInt8), ErrorKind::Overflow, "integers");
    refuses(uniform(rng, 1, DType::Int8), ErrorKind::DType, "uniform");
    Ok(())
}
