//! Masks and arrays of indices, for reading and for writing.

use super::*;

fn check_mask<T: Element>(mask: &[bool]) -> Result<()> {
    let x = (counting(&[mask.len()]) % 251).astype::<T>()?;
    let (elements, blank) = (x.to_vec()?, T::default());
    let pairs = || elements.iter().copied().zip(mask.iter().copied());
    let kept: Array<T> = pairs().filter_map(|(element, keep)| keep.then_some(element)).collect();
    let blanked: Array<T> =
        pairs().map(|(element, hit)| if hit { blank } else { element }).collect();
    let index = s![vector(mask)];
    at_every_level(|| {
        assert_eq!(x.slice(&index)?, kept);
        let mut copy = x.clone();
        copy.set(&index, Array::from(blank))?;
        assert_eq!(copy, blanked);
        copy.set(&index, &kept)?;
        assert_eq!(copy, x);
        Ok(())
    })
}

#[test]
fn masks_of_any_density_agree_with_a_filter() -> Result<()> {
    let mut rng = StdRng::seed_from_u64(1);
    for (rows, columns) in [(0, 3), (3, 0), (1, 1), (9, 7), (8, 8), (100, 3), (301, 700)] {
        for density in [0.0, 0.03, 0.5, 1.0] {
            let mask: Vec<bool> = (0..rows * columns).map(|_| rng.random_bool(density)).collect();
            for_real_types!(check_mask(&mask): bool i8 f16 f32 i64 Complex<f32> Complex<f64>);
            let places = || (0..mask.len()).filter(|&place| mask[place]);
            let expected: [Array<i64>; 2] = [
                places().map(|place| (place / columns) as i64).collect(),
                places().map(|place| (place % columns) as i64).collect(),
            ];
            at_every_level(|| {
                assert_eq!(xp::nonzero(View::from_slice([rows, columns], &mask)?)?, expected);
                Ok(())
            })?;
        }
    }
    assert_eq!(xp::nonzero(array![-0.0, NAN, 0.0, 1e-320])?, [array![1, 3]]);
    assert_eq!(xp::nonzero(Array::from(1)).unwrap_err().kind(), ErrorKind::Shape);
    Ok(())
}

#[test]
fn masks_of_long_runs_take_one_value_or_one_for_each() -> Result<()> {
    let mask: Vec<bool> = (0..70_001).map(|place| place % 1000 < 300).collect();
    for_real_types!(check_mask(&mask): i8 f32 Complex<f64>);
    let (mut x, index) = (counting(&[5]), s![array![true, false, true, true, false]]);
    assert_eq!(x.set(&index, array![7, 8]).unwrap_err().kind(), ErrorKind::Shape);
    x.set(&index, array![7i8])?;
    assert_eq!(x, array![7, 1, 7, 7, 4]);
    x.set(&index, array![-1i8, -2, -3].slice(s![..;-1])?)?;
    assert_eq!(x, array![-3, 1, -2, -1, 4]);
    Ok(())
}

#[test]
fn arrays_mix_with_other_items_as_in_numpy() -> Result<()> {
    let (x, i) = (counting(&[2, 3, 4]), array![1u8, 0]);
    assert_eq!(x.slice(s![.., &i, -1])?, array![[7, 3], [19, 15]]);
    assert_eq!(x.slice(s![1, .., &i])?, array![[13, 17, 21], [12, 16, 20]]);
    assert_eq!(x.slice(s![.., &i, ..., &i])?, array![[5, 17], [0, 12]]);
    assert_eq!(x.slice(s![..1, &i, NewAxis, 2])?, array![[[6]], [[2]]]);
    assert_eq!(x.slice(s![array![[0], [-1]], &i, 0])?, array![[4, 0], [16, 12]]);
    assert_eq!(x.slice(s![.., ..;-1, ..;-2])?.slice(s![0, &i, &i])?, array![5, 11]);
    assert_eq!(x.slice(s![Array::from(1), 2, Array::from(-1)])?, Array::from(23));
    let mask = array![[true, false, false], [false, false, true]];
    assert_eq!(x.slice(s![&mask, 1..3])?, array![[1, 2], [21, 22]]);
    assert_eq!(x.slice(s![mask.into_dyn(), &i])?, array![1, 20]);
    assert_eq!(x.slice(s![Array::from(true)])?.shape(), [1, 2, 3, 4]);
    assert_eq!(x.slice(s![.., Array::from(false)])?.shape(), [2, 0, 3, 4]);
    assert_eq!(x.slice(s![vector::<bool>(&[])])?.shape(), [0, 3, 4]);
    assert_eq!(x.view().slice(s![xp::greater(x.lazy(), 21)])?.to_vec()?, [22, 23]);
    Ok(())
}

#[test]
fn take_checks_and_finds_the_narrow_rows_of_a_large_table() -> Result<()> {
    let table = counting(&[50_000, 5]);
    let mut rows: Vec<i64> = (0..100).map(|i| i * 7919 % 50_000).collect();
    let taken = xp::take(&table, vector(&rows), 0)?;
    assert!(taken.iter()?.eq(rows.iter().flat_map(|row| 5 * row..5 * row + 5)));
    rows[60] = 50_000;
    assert_eq!(xp::take(&table, vector(&rows), 0).unwrap_err().kind(), ErrorKind::Index);
    Ok(())
}

#[test]
fn take_reads_along_any_axis_of_any_layout() -> Result<()> {
    let long = counting(&[512]);
    assert_eq!(xp::take(&long, array![255u8, 128, 199], ..)?, array![255, 128, 199]);
    assert_eq!(xp::take(&long, array![-1i8, -128], ..)?, array![511, 384]);
    let x = counting(&[31, 47, 53]).slice(s![..;-1, .., 1..])?;
    let indices: Vec<i64> = (0..40).map(|i| i * 7 % 31).collect();
    for axis in 0..3 {
        let taken = xp::take(&x, vector(&indices), axis)?;
        let (rows, columns) = (taken.shape()[1], taken.shape()[2]);
        for (place, found) in taken.to_vec()?.into_iter().enumerate() {
            let mut at = [place / columns / rows, place / columns % rows, place % columns];
            at[axis] = indices[at[axis]] as usize;
            assert_eq!(found as usize, ((30 - at[0]) * 47 + at[1]) * 53 + at[2] + 1);
        }
    }
    let x = counting(&[2, 3]);
    assert_eq!(xp::take_along_axis(&x, array![[2, -3]], ..)?, array![[2, 0], [5, 3]]);
    assert_eq!(xp::take_along_axis(&x, array![[1]], 0)?, array![[3, 4, 5]]);
    let row = x.slice(s![1..])?;
    assert_eq!(xp::take_along_axis(row, array![[0], [2]], 1)?, array![[3], [5]]);
    Ok(())
}

#[test]
fn bad_indices_are_named() -> Result<()> {
    let x = counting(&[2, 3]);
    let outside = "slice: index -4 is out of bounds for axis 1 of length 3";
    assert_eq!(message(x.slice(s![0, array![0, -4]])), outside);
    assert_eq!(message(x.slice(s![array![0], array![0, -4]])), outside);
    assert_eq!(message(x.slice(s![..0, array![-4]])), outside);
    assert_eq!(
        message(xp::take(&x, array![u64::MAX], 0)),
        "take: index 18446744073709551615 is out of bounds for axis 0 of length 2"
    );
    assert_eq!(
        message(x.slice(s![.., array![true, false]])),
        "slice: a mask of shape (2,) does not match (3,) at axis 1"
    );
    assert_eq!(
        message(x.slice(s![array![0.0].into_dyn()])),
        "slice: indices must be integers, not float64"
    );
    assert!(message(x.clone().slice_mut(s![array![0]])).ends_with("write with `set`"));
    let kind = |result: Result<Array<i64>>| result.unwrap_err().kind();
    assert_eq!(kind(x.slice(s![array![0, 1], array![0, 1, 2]])), ErrorKind::Shape);
    assert_eq!(kind(x.slice(s![0, array![[true]]])), ErrorKind::Index);
    assert_eq!(kind(xp::take(&x, array![i64::MIN], 1)), ErrorKind::Index);
    assert_eq!(kind(xp::take(counting(&[0]), array![0], ..)), ErrorKind::Index);
    assert_eq!(kind(xp::take(&x, array![0], ..)), ErrorKind::Axis);
    assert_eq!(kind(xp::take(&x, array![[0]], 0)), ErrorKind::Shape);
    assert_eq!(kind(xp::take_along_axis(&x, array![0], 1)), ErrorKind::Shape);
    assert_eq!(kind(xp::take_along_axis(&x, array![[0, 0]], 0)), ErrorKind::Shape);
    Ok(())
}

#[test]
fn set_writes_as_if_its_arguments_were_copied_first() -> Result<()> {
    let mut x = array![2, 0, 1];
    let before = x.clone();
    x.set(s![&x], x.lazy() * 10)?;
    assert_eq!((&x, before), (&array![0, 10, 20], array![2, 0, 1]));
    x.set(s![1..], x.slice(s![..2])?)?;
    assert_eq!(x, array![0, 0, 10]);
    x.set(s![array![1, 1, -2]], array![7i8, 8, 9])?;
    assert_eq!(x, array![0, 9, 10]);

    let mut samples = [0; 6];
    let mut view = ViewMut::from_slice([2, 3], &mut samples)?;
    view.slice_mut(s![.., ..;-2])?.set(s![array![[true, false], [false, true]]], 5)?;
    view.set(s![.., array![1]], array![[1], [2]])?;
    assert_eq!(samples, [0, 1, 5, 5, 2, 0]);
    Ok(())
}

#[test]
fn a_failed_write_changes_nothing() {
    let mut x = array![1u8, 2, 3].into_dyn();
    let results = [
        x.set(s![array![0, 3]], 9),
        x.set(s![array![0, 1]], array![7u8, 8, 9]),
        x.set(s![array![true, true, false]], 300),
        x.set(s![array![0]], array![7u16]),
        put(&mut x, array![0, -4], 9, ..),
        scatter(&mut x, s![array![0, 3]], 1, Combine::Add),
        scatter(&mut array![1.0], s![0], 1.0, Combine::BitwiseOr),
    ];
    use ErrorKind::{DType, Index, Overflow, Shape};
    let kinds = results.map(|result| result.unwrap_err().kind());
    assert_eq!(kinds, [Index, Shape, Overflow, DType, Index, Index, DType]);
    assert_eq!(x, array![1u8, 2, 3].into_dyn());
}

#[test]
fn an_empty_view_takes_an_empty_write() -> Result<()> {
    let mut view = xparray::ViewMut::<i32>::from_slice([0, 3], &mut [])?;
    view.set(s![.., array![2, 0]], 1)?;
    assert!(message(view.set(s![array![0]], 1)).contains("out of bounds"));
    Ok(())
}

#[test]
fn scatter_accumulates_repeated_indices() -> Result<()> {
    for (combine, expected) in [
        (Combine::Add, [6, 209, 6]),
        (Combine::Multiply, [6, 16, 6]),
        (Combine::Minimum, [6, 3, 6]),
        (Combine::Maximum, [6, 200, 6]),
        (Combine::BitwiseAnd, [6, 0, 6]),
        (Combine::BitwiseOr, [6, 207, 6]),
        (Combine::BitwiseXor, [6, 205, 6]),
    ] {
        let mut x = array![6u8, 6, 6];
        scatter(&mut x, s![array![1, -2]], array![3u8, 200], combine)?;
        assert_eq!(x.to_vec()?, expected, "{combine:?}");
    }
    let mut sums = array![[0.0, 0.0], [0.0, 0.0]];
    scatter(&mut sums, s![array![1, 1]], array![[1.0, 2.0], [3.0, 4.0]], Combine::Add)?;
    scatter(&mut sums, s![.., 1], 0.5, Combine::Multiply)?;
    assert_eq!(sums, array![[0.0, 0.0], [4.0, 3.0]]);
    for (combine, last) in [(Combine::Minimum, -2.0), (Combine::Maximum, 1.0)] {
        let mut x = array![1.0, 1.0];
        scatter(&mut x, s![array![0, 0, 1]], array![NAN, 5.0, -2.0], combine)?;
        assert!(same_bits(&x.to_vec()?, &[NAN, last]));
    }
    Ok(())
}
