//! Sorting, searching and sets.

use std::cmp::Ordering;

use super::*;

/// NaN is the only value that is not comparable with itself.
fn compare<T: PartialOrd>(a: &T, b: &T) -> Ordering {
    let is_nan = |value: &T| value.partial_cmp(value).is_none();
    a.partial_cmp(b).unwrap_or_else(|| is_nan(a).cmp(&is_nan(b)))
}

/// The places in the order of a stable sort. `dyn` keeps the sort from being compiled for each type.
fn order_by(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut places: Vec<usize> = (0..len).collect();
    places.sort_by(|&a, &b| compare(a, b));
    places
}

fn ascending<T: PartialOrd + Copy>(elements: &[T]) -> Vec<T> {
    let order = order_by(elements.len(), &|a, b| compare(&elements[a], &elements[b]));
    order.into_iter().map(|place| elements[place]).collect()
}

/// Inputs that take different paths. Random bits include NaNs of both signs.
fn patterns<T: bytemuck::Pod + PartialOrd>(len: usize) -> Vec<Vec<T>> {
    let mut rng = StdRng::seed_from_u64(len as u64);
    let from_bits = |bits: u64| bytemuck::pod_read_unaligned(&bits.to_le_bytes()[..size_of::<T>()]);
    let sign = 1u64 << (8 * size_of::<T>() - 1);
    let edges = [0, 1, sign, sign - 1, sign - 2, sign + 1, u64::MAX, u64::MAX - 1];
    let mut draw = |bits: &dyn Fn(u64) -> u64| -> Vec<T> {
        (0..len).map(|_| from_bits(bits(rng.random()))).collect()
    };
    let mut all = vec![
        draw(&|bits| bits),
        draw(&|bits| edges[bits as usize % edges.len()]),
        draw(&|bits| (bits % 50).wrapping_sub(20)),
        draw(&|bits| bits % 50),
        // Clusters that differ only in their lowest bits.
        draw(&|bits| bits & (sign | sign >> 3 | 0x3ff)),
        draw(&|_| sign - 1),
    ];
    let sorted = ascending(&all[0]);
    all.extend([sorted.iter().rev().copied().collect(), sorted]);
    all
}

/// Sorted inputs, with and without ties, spoiled in ways that are and are not worth mending.
fn nearly_sorted<T: bytemuck::Pod + PartialOrd>(len: usize) -> Vec<Vec<T>> {
    let mut all = Vec::new();
    for random in &patterns::<T>(len)[..3] {
        let sorted = ascending(random);
        let spoiled = |is_stray: &dyn Fn(usize) -> bool| -> Vec<T> {
            (0..len).map(|i| if is_stray(i) { random[i] } else { sorted[i] }).collect()
        };
        let rising = [
            spoiled(&|_| false),
            spoiled(&|i| i < 2 || i + 5 > len),
            spoiled(&|i| i % 101 == 50),
            spoiled(&|i| i > len - len / 9),
            [&sorted[len / 3..], &sorted[..len / 3]].concat(),
        ];
        for elements in rising {
            let falling: Vec<T> = elements.iter().rev().copied().collect();
            all.extend([elements.clone(), elements, falling.clone(), falling]);
        }
    }
    all
}

fn check_sorts<T: RealValued + bytemuck::Pod>(rows: usize, len: usize) -> Result<()> {
    check_sorts_of(&patterns::<T>(rows * len), rows, len)
}

fn check_nearly_sorted<T: RealValued + bytemuck::Pod>(len: usize) -> Result<()> {
    check_sorts_of(&nearly_sorted::<T>(len), 1, len)
}

fn check_sorts_of<T: RealValued + bytemuck::Pod>(
    inputs: &[Vec<T>],
    rows: usize,
    len: usize,
) -> Result<()> {
    for (elements, descending) in inputs.iter().zip([false, true].into_iter().cycle()) {
        let descending = descending ^ (len % 2 == 1);
        let (mut order, mut sorted) = (Vec::new(), Vec::new());
        for row in elements.chunks(len) {
            let direction = |order: Ordering| if descending { order.reverse() } else { order };
            let places = order_by(len, &|a, b| direction(compare(&row[a], &row[b])));
            order.extend(places.iter().map(|&place| place as i64));
            sorted.extend(places.iter().map(|&place| row[place]));
        }
        let x = View::from_slice([rows, len], elements)?;
        let options = xp::axis(1).descending(descending);
        at_every_level(|| {
            let case = format!("{rows} x {len} of {} on {}", T::DTYPE, simd::level());
            assert!(same_bits(&xp::sort(&x, options.clone())?.to_vec()?, &sorted), "{case}");
            assert!(xp::argsort(&x, options.clone())?.to_vec()? == order, "{case}");
            let unstable = xp::sort(&x, options.clone().stable(false))?.to_vec()?;
            assert!(unstable.iter().zip(&sorted).all(|(a, b)| compare(a, b).is_eq()), "{case}");
            Ok(())
        })?;
    }
    Ok(())
}

#[test]
fn sorts_agree_with_the_standard_library_at_every_length() -> Result<()> {
    for len in 1..=530 {
        for_real_types!(check_sorts(1, len): f32 i64);
    }
    for len in 1..=34 {
        for_real_types!(check_sorts(45, len): u8 f16 i32 f64);
    }
    for (rows, len) in [(1, 5), (3, 100), (1100, 9), (2, 1101), (1, 9000)] {
        for_real_types!(check_sorts(rows, len));
    }
    Ok(())
}

#[test]
fn long_sorts_agree_with_the_standard_library() -> Result<()> {
    for_real_types!(check_sorts(1, 70_001): f32 f64);
    check_sorts::<f16>(1, 1 << 18)
}

#[test]
fn nearly_sorted_input_agrees_with_the_standard_library() -> Result<()> {
    for len in [2, 130, 700, 5000] {
        for_real_types!(check_nearly_sorted(len): u8 i16 u32 i64 f32 f64);
    }
    Ok(())
}

#[test]
fn sorts_take_any_axis_and_layout() -> Result<()> {
    let x = array![[0.0f32, 1.0, 2.0, 3.0], [9.0, 8.0, 7.0, 6.0], [5.0, 6.0, -1.0, 4.0]];
    assert_eq!(xp::argsort(x.slice(s![2..])?, 1)?, array![[2, 3, 0, 1]]);
    assert_eq!(xp::argsort(x.slice(s![.., ..;-2])?, 0)?, array![[0, 0], [2, 2], [1, 1]]);
    assert_eq!(xp::sort(x.slice(s![.., ..0])?, ..)?.shape(), [3, 0]);
    assert_eq!(message(xp::sort(&x, 2)), "sort: axis 2 is out of range for an array of rank 2");
    assert_eq!(xp::sort(x.slice(s![0, 0])?, ..).unwrap_err().kind(), ErrorKind::Axis);
    assert_eq!(xp::argsort(array![true].into_dyn(), ..).unwrap_err().kind(), ErrorKind::DType);
    Ok(())
}

#[test]
fn ties_keep_their_order_and_nan_goes_last() -> Result<()> {
    let sorted = xp::sort(array![6.0, -NAN, f64::NEG_INFINITY, NAN, -3.0], ..)?;
    assert!(same_bits(&sorted.to_vec()?, &[f64::NEG_INFINITY, -3.0, 6.0, -NAN, NAN]));
    assert_eq!(xp::argsort(array![0.0f32, -0.0, 0.0, -1.0, -0.0], ..)?, array![3, 0, 1, 2, 4]);
    let order = xp::argsort(array![4i8, 9, -128, 9, 4, -128], xp::axis(..).descending(true))?;
    assert_eq!(order, array![1, 3, 0, 4, 2, 5]);
    Ok(())
}

fn check_searches<T: RealValued + bytemuck::Pod>(len: usize, count: usize) -> Result<()> {
    for (elements, mut values) in patterns::<T>(len).into_iter().zip(patterns::<T>(count)) {
        values.extend(elements.iter().take(count));
        let sorted = ascending(&elements);
        let places = |is_before: fn(Ordering) -> bool| -> Array<i64> {
            let place = |value| sorted.partition_point(|other| is_before(compare(other, value)));
            values.iter().map(|value| place(value) as i64).collect()
        };
        let (x, x1, x2) = (vector(&elements), vector(&sorted), vector(&values));
        assert_eq!(xp::searchsorted(&x1, &x2, ..)?, places(Ordering::is_lt));
        let options = Side::Right.sorter(xp::argsort(&x, ..)?);
        assert_eq!(xp::searchsorted(&x, &x2, options)?, places(Ordering::is_le));
        let found: Array<bool> = values.iter().map(|value| elements.contains(value)).collect();
        assert_eq!(xp::isin(&x2, &x, ..)?, found);
        assert_eq!(xp::isin(&x2, &x, xp::invert(true))?, !found);
    }
    Ok(())
}

#[test]
fn searches_agree_with_the_standard_library() -> Result<()> {
    for (len, count) in
        [(0, 3), (5, 0), (1, 9), (2, 9), (37, 50), (1000, 3), (300, 9000), (7, 5000), (3000, 20)]
    {
        for_real_types!(check_searches(len, count));
    }
    Ok(())
}

#[test]
fn a_few_values_are_found_through_any_sorter_and_promotion() -> Result<()> {
    let falling = (-100 + xp::floor_divide(counting(&[400]), 2)?).slice(s![..;-1])?;
    let (x, order) = (falling.astype::<i8>()?, -1 - counting(&[400]).astype::<i16>()?);
    let values = array![i64::MIN, -100, 0, 99, 300];
    assert_eq!(
        xp::searchsorted(&x, &values, Side::Left.sorter(&order))?,
        array![0, 0, 200, 398, 400]
    );
    let halves = (counting(&[400]).astype::<f32>()? / 2).astype::<f16>()?;
    let values = array![-0.0, 0.5 - 1e-12, 0.5, NAN];
    assert_eq!(xp::searchsorted(&halves, &values, Side::Right)?, array![1, 1, 2, 400]);
    let unsigned = counting(&[400]).astype::<u32>()?;
    assert_eq!(xp::searchsorted(&unsigned, array![7, u64::MAX], ..)?, array![7, 400]);
    let huge = Side::Left.sorter(xp::full(400, u64::MAX, xp::dtype::<u64>())?);
    assert_eq!(xp::searchsorted(&x, 0, huge).unwrap_err().kind(), ErrorKind::Index);
    Ok(())
}

#[test]
fn a_small_set_holds_both_zeros_and_no_nan() -> Result<()> {
    let x = array![0.0, -0.0, NAN, 1.0];
    assert_eq!(xp::isin(&x, array![NAN, -0.0], ..)?, array![true, true, false, false]);
    assert_eq!(xp::isin(&x, array![NAN], xp::invert(true))?, array![true, true, true, true]);
    Ok(())
}

#[test]
fn searches_promote_and_check_their_arguments() -> Result<()> {
    let (narrow, wide) = (array![5i8, 44, -128, 127], array![300, -128, 5, i64::MIN, i64::MAX]);
    assert_eq!(xp::isin(&narrow, &wide, ..)?, array![true, false, true, false]);
    assert_eq!(xp::isin(44, &narrow, ..)?, Array::from(true));
    let x = array![1u8, 200];
    assert_eq!(xp::searchsorted(&x, array![[-1i8], [2]], ..)?, array![[0], [1]]);
    assert_eq!(xp::searchsorted(&x, 300, ..).unwrap_err().kind(), ErrorKind::Overflow);
    assert_eq!(xp::searchsorted(array![[1]], 3, ..).unwrap_err().kind(), ErrorKind::Shape);
    let with = |sorter| xp::searchsorted(&x, 3, Side::Left.sorter(sorter)).unwrap_err().kind();
    assert_eq!((with(array![0]), with(array![0, 2])), (ErrorKind::Shape, ErrorKind::Index));
    Ok(())
}

fn check_unique<T: RealValued + bytemuck::Pod>(len: usize) -> Result<()> {
    for elements in patterns::<T>(len) {
        let order = order_by(len, &|a, b| compare(&elements[a], &elements[b]));
        let groups: Vec<_> = order.chunk_by(|&a, &b| elements[a] == elements[b]).collect();
        let values: Vec<T> = groups.iter().map(|group| elements[group[0]]).collect();
        let counts: Array<i64> = groups.iter().map(|group| group.len() as i64).collect();
        let mut inverse = vec![0; len];
        for (place, group) in groups.iter().enumerate() {
            group.iter().for_each(|&index| inverse[index] = place as i64);
        }
        let (all, counted) =
            (xp::unique_all(vector(&elements))?, xp::unique_counts(vector(&elements))?);
        assert!(same_bits(&all.values.to_vec()?, &values));
        assert!(same_bits(&counted.values.to_vec()?, &values));
        assert!(all.indices.to_vec()?.into_iter().eq(groups.iter().map(|group| group[0] as i64)));
        assert_eq!(all.inverse_indices.to_vec()?, inverse);
        assert_eq!((&all.counts, &counted.counts), (&counts, &counts));
    }
    Ok(())
}

#[test]
fn unique_agrees_with_grouping_by_hand() -> Result<()> {
    for len in [0, 1, 2, 300, 5000] {
        for_real_types!(check_unique(len));
    }
    check_unique::<i32>(100_000)
}

#[test]
fn unique_takes_bool_and_complex_and_keeps_nans_apart() -> Result<()> {
    let x = array![NAN, 0.0, 7.0, -0.0, NAN, 0.0, 7.0, NAN, -0.0];
    assert_eq!(xp::unique_counts(x)?.counts, array![4, 2, 1, 1, 1]);
    let flags = xp::unique_inverse(array![[true, false], [true, true]])?;
    assert_eq!(flags.values, array![false, true]);
    assert_eq!(flags.inverse_indices, array![[1, 0], [1, 1]]);
    assert_eq!(xp::unique_values(vector::<bool>(&[]))?.shape(), [0]);
    let z = [(1.0, NAN), (2.0, 0.0), (1.0, 5.0), (2.0, -0.0), (1.0, -5.0), (1.0, NAN)];
    let unique = xp::unique_all(vector(&z.map(|(re, im)| Complex::new(re, im))))?;
    assert_eq!((unique.indices, unique.counts), (array![4, 2, 1, 0, 5], array![1, 1, 2, 1, 1]));
    Ok(())
}

#[test]
fn a_few_values_are_found_in_a_long_array_that_needs_sorting_or_casting() -> xp::Result<()> {
    use xp::Side::{Left, Right};
    let len = 50_000;
    // Each whole number below 25,000 comes twice, and then the last two become NaN.
    let element = |at: &[usize]| Some(at[0] * 7 % len / 2).filter(|&half| half < 24_999);
    let x = Array::from_fn(len, |at| element(at).map_or(f32::NAN, |half| half as f32))?;
    let order = xp::argsort(&x, ..)?;
    let values = array![[-1.0, -0.0, 7.0], [7.000000001, 1e9, f64::NAN]];
    let left = array![[0, 0, 14], [16, 49_998, 49_998]];
    let right = array![[0, 2, 16], [16, 49_998, 50_000]];
    for (side, expected) in [(Left, left), (Right, right)] {
        assert_eq!(xp::searchsorted(&x, &values, side.sorter(order.astype::<u16>()?))?, expected);
        assert_eq!(xp::searchsorted(xp::sort(&x, ..)?, &values, side)?, expected);
    }
    let beyond = xp::searchsorted(&x, 7.0, Left.sorter(order + 50_000)).unwrap_err();
    assert_eq!(beyond.kind(), xp::ErrorKind::Index);

    // No memory could hold these two.
    let vast = |value: i32| xp::broadcast_to(array![value], 1i64 << 50);
    assert_eq!(xp::searchsorted(vast(3)?, 3, Right.sorter(vast(0)?))?.item()?, 1 << 50);
    Ok(())
}
