use xparray::{self as xp, Array, DType, DynArray, NewAxis, Result, array, f16, s, simd};

use super::{C64, assert_close, complexes, message, on_threads, reals};
use crate::support::in_every_setting;

/// Whole numbers, so that every order of summation gives the same result.
fn whole(shape: &[usize], seed: u64, dtype: DType) -> Result<DynArray> {
    let values = xp::round(complexes(shape, seed) * 11)?;
    match dtype {
        DType::Complex64 | DType::Complex128 => xp::astype(values, dtype, ..),
        _ => xp::astype(xp::real(values)?.astype::<i64>()?, dtype, ..),
    }
}

/// The same values by rows, by columns, and backwards with gaps.
fn layouts(x: &DynArray) -> Result<[DynArray; 3]> {
    let copy = |x: DynArray| xp::reshape(xp::reshape(&x, -1, xp::copy(true))?, x.shape(), ..);
    let doubled = copy(xp::repeat(x.slice(s![..., ..;-1, ..;-1])?, 2, -1)?)?;
    Ok([x.clone(), copy(x.mt()?)?.mt()?, doubled.slice(s![..., ..;-1, ..;-2])?])
}

fn by_definition(a: &DynArray, b: &DynArray) -> Result<DynArray> {
    let terms = a.slice(s![..., NewAxis])? * b.slice(s![..., NewAxis, .., ..])?;
    xp::sum(terms, xp::axis(-2).dtype_of(a.dtype()))
}

#[test]
fn every_kernel_gives_the_sum_of_products() -> Result<()> {
    let shapes: [(&[usize], &[usize]); 29] = [
        (&[1, 1], &[1, 1]),
        (&[9, 1], &[1, 70]),
        (&[9, 1], &[1, 1]),
        (&[1, 45], &[45, 1]),
        (&[37, 75], &[75, 1]),
        (&[1, 21], &[21, 1100]),
        (&[3, 300], &[300, 67]),
        (&[71, 40], &[40, 63]),
        (&[3000, 5], &[5, 6]),
        (&[2100, 3, 3], &[2100, 3, 3]),
        (&[50, 4, 4], &[4, 4]),
        (&[4, 4], &[50, 4, 2]),
        (&[3, 1, 5, 7], &[4, 7, 15]),
        (&[3, 34, 35], &[3, 35, 36]),
        (&[1, 20], &[9, 20, 1]),
        (&[1, 40_000], &[40_000, 1]),
        (&[70, 2], &[2, 1]),
        (&[70, 3], &[3, 1]),
        (&[70, 7], &[7, 1]),
        (&[35, 8], &[8, 1]),
        (&[2, 35, 13], &[2, 13, 1]),
        (&[35, 110], &[110, 3]),
        (&[200, 350], &[350, 1]),
        (&[1, 1200], &[1200, 7]),
        (&[2, 5], &[5, 130]),
        (&[2, 2, 16_384], &[16_384, 3]),
        (&[2, 0], &[0, 3]),
        (&[0, 2, 2], &[2, 2]),
        (&[2, 3], &[3, 0]),
    ];
    use DType::*;
    for (shape1, shape2) in shapes {
        for dtype in [Int8, UInt16, Int32, Int64, Float32, Float64, Complex64, Complex128] {
            let (a, b) = (whole(shape1, 1, dtype)?, whole(shape2, 2, dtype)?);
            let expected = by_definition(&a, &b)?;
            for (a, b) in layouts(&a)?.iter().flat_map(|a| layouts(&b).unwrap().map(|b| (a, b))) {
                for &level in simd::levels() {
                    let found = simd::with_level(level, || xp::matmul(a, &b))?;
                    assert!(found == expected, "{shape1:?} @ {shape2:?}, {dtype}, {level}");
                }
            }
        }
    }
    Ok(())
}

#[test]
fn vecdot_conjugates_its_first_operand_along_any_axis() -> Result<()> {
    for (shape1, shape2) in [([70, 9, 600], [70, 9, 600]), ([20_000, 1, 8], [20_000, 2, 8])] {
        let (a, b) = (complexes(&shape1, 1), complexes(&shape2, 2));
        for axis in [0, -1] {
            let expected = xp::sum(xp::conj(&a)? * &b, axis)?;
            assert_close(&xp::vecdot(&a, &b, axis)?, &expected, 1e-11, "vecdot");
        }
    }
    Ok(())
}

#[test]
fn vecdot_conjugates_vectors_of_every_length() -> Result<()> {
    for len in (1..=100).chain([17_000]) {
        for dtype in [DType::Complex64, DType::Complex128, DType::Float32] {
            let (a, b) = (whole(&[3, len], 1, dtype)?, whole(&[3, len], 2, dtype)?);
            let (row, other) = (a.slice(s![0])?, b.slice(s![0])?);
            for (a, b) in [(&a, &b), (&a, &other), (&row, &b), (&row, &other)] {
                assert!(xp::vecdot(a, b, ..)? == xp::sum(xp::conj(a)? * b, -1)?, "{len}, {dtype}");
            }
        }
    }
    Ok(())
}

#[test]
fn a_row_gives_the_same_bits_alone_and_among_others() -> Result<()> {
    for len in (1..=20).chain([63, 64, 101, 2000]) {
        let (a, x) = (reals(&[67, len], 1), reals(&[len], 2));
        let alone: Vec<f64> =
            (0..67).map(|i| xp::matmul(a.slice(s![i])?, &x)?.item()).collect::<Result<_>>()?;
        // A long product goes the other way the second time.
        for found in in_every_setting(|| [xp::matmul(&a, &x), xp::vecdot(&a, &x, ..)]).concat() {
            assert!(found?.to_vec()? == alone, "{len}");
        }
    }
    Ok(())
}

#[test]
fn an_infinite_term_counts_once_wherever_it_lies() -> Result<()> {
    for len in [9, 15, 70] {
        let a = Array::from_fn([len, len], |at| if at[0] == at[1] { f64::INFINITY } else { 1.0 })?;
        let ones = xp::ones(len, xp::dtype::<f64>())?;
        assert!(xp::matmul(&a, &ones)?.iter()?.all(|sum| sum == f64::INFINITY));
    }
    Ok(())
}

#[test]
fn a_small_product_gives_the_same_bits_alone_and_in_a_stack() -> Result<()> {
    for (m, k, n) in
        [(1, 3, 1), (3, 3, 1), (3, 3, 3), (1, 20, 5), (2, 20, 2), (1, 9, 70), (5, 1, 1)]
    {
        let (a, b) = (complexes(&[m, k], 1).into_dyn(), complexes(&[k, n], 2).into_dyn());
        for (a, b) in layouts(&a)?.iter().flat_map(|a| layouts(&b).unwrap().map(|b| (a, b))) {
            let stacked = xp::matmul(a.slice(s![NewAxis])?, b.slice(s![NewAxis])?)?;
            assert!(xp::matmul(a, &b)? == stacked.slice(s![0])?, "{m} x {k} x {n}");
        }
    }
    Ok(())
}

#[test]
fn a_product_with_the_transpose_is_exactly_symmetric() -> Result<()> {
    for (k, n) in [(7, 5), (3, 40), (70, 64), (70, 97), (600, 130), (64, 203)] {
        let inexact = [reals(&[k, n], 1).into_dyn(), complexes(&[2, k, n], 1).into_dyn()];
        for a in inexact.iter().flat_map(|a| layouts(a).unwrap()) {
            let [one, three] =
                [1, 3].map(|n| on_threads(n, || xp::matmul(a.mt().unwrap(), &a).unwrap()));
            assert!(one == one.mt()? && one == three, "{k} x {n}");
        }
        let a = whole(&[k, n], 1, DType::Float64)?;
        assert!(xp::matmul(a.mt()?, &a)? == by_definition(&a.mt()?, &a)?, "{k} x {n}");
    }
    Ok(())
}

#[test]
fn the_bits_do_not_depend_on_the_number_of_threads() {
    let shapes: [(&[usize], &[usize]); 7] = [
        (&[300_000], &[300_000]),
        (&[700, 900], &[900]),
        (&[200], &[200, 3000]),
        (&[200, 600], &[600, 210]),
        (&[40, 3000], &[3000, 131]),
        (&[333, 1100], &[1100, 9]),
        (&[6, 90, 90], &[6, 90, 90]),
    ];
    for (shape1, shape2) in shapes {
        let (a, b) = (reals(shape1, 1), reals(shape2, 2));
        let [one, three] = [1, 3].map(|n| on_threads(n, || xp::matmul(&a, &b).unwrap()));
        assert!(one == three, "{shape1:?} @ {shape2:?}");
    }
}

#[test]
fn long_sums_keep_their_digits() -> Result<()> {
    let n = 3_000_000;
    let x = xp::full([n, 2], 0.7f32, xp::dtype::<f32>())?;
    let ones = xp::ones(n, xp::dtype::<f32>())?;
    approx::assert_relative_eq!(xp::matmul(&ones, &x)?, array![2.1e6, 2.1e6], max_relative = 5e-6);
    let halves = Array::from(vec![f16::ONE; 5000]);
    assert_eq!(xp::vecdot(&halves, &halves, ..)?.item()?, f16::from_f32(5000.0));
    Ok(())
}

#[test]
fn reversed_rows_times_a_broadcast_column() -> Result<()> {
    let a = array![[0.0, 1.0, 2.0], [3.0, 4.0, 5.0]].slice(s![..;-1, ..;-1])?;
    let b = xp::broadcast_to(array![[2.0], [3.0], [5.0]], [3, 4])?;
    assert_eq!(xp::matmul(a, b)?, array![[37.0; 4], [7.0; 4]]);
    Ok(())
}

#[test]
fn operands_promote_before_they_multiply() -> Result<()> {
    assert_eq!(xp::matmul(array![-100i8, 100], array![200u8, 1])?.item()?, -19_900i16);
    assert_eq!(xp::vecdot(array![2.0f32], array![C64::i()], ..)?.item()?, C64::new(0.0, 2.0));
    Ok(())
}

#[test]
fn tensordot_pairs_axes_in_the_order_given() -> Result<()> {
    let (a, b) = (whole(&[2, 3, 4], 1, DType::Int64)?, whole(&[4, 5, 2], 2, DType::Int64)?);
    let terms = a.slice(s![..., NewAxis])? * xp::moveaxis(&b, 2, 0)?.slice(s![.., NewAxis])?;
    assert_eq!(xp::tensordot(&a, &b, ([-1, 0], [0, 2]))?, xp::sum(terms, [0, 2])?);
    assert_eq!(xp::tensordot(&a, &b, 0)?.shape(), [2, 3, 4, 4, 5, 2]);
    Ok(())
}

#[test]
fn errors_name_the_shapes() {
    let (x, v) = (reals(&[2, 3], 0), reals(&[1], 0));
    assert_eq!(
        message(xp::matmul(&x, &x)),
        "matmul: shapes (2, 3) and (2, 3) have inner lengths 3 and 2"
    );
    assert_eq!(
        message(xp::vecdot(&x, &v, ..)),
        "vecdot: shapes (2, 3) and (1,) hold vectors of lengths 3 and 1"
    );
    assert!(message(xp::vecdot(&x, &v, 0)).contains("axis 0 is ambiguous"));
    assert!(message(xp::matmul(&x, reals(&[], 0))).contains("(2, 3) and ()"));
    assert!(message(xp::tensordot(&x, &x, -1)).contains("cannot contract -1 axes"));
    assert!(message(xp::tensordot(&x, &x, 1)).contains("differ in length"));
    assert!(message(xp::matmul(array![true].into_dyn(), array![true].into_dyn())).contains("bool"));
}
