//! The loop planner against `ndarray`'s loops, over every kind of layout.

use ndarray::{ArrayD, Zip};
use proptest::prelude::*;
use xparray::{self as xp, Array, Complex, DynArray, Element, View, ViewMut, array, s};

use crate::support::{Layout, bits, cases, in_every_setting, laid_out, layouts, scattered, shapes};

/// A shape, one that broadcasts to it, and a layout for each.
fn operands() -> impl Strategy<Value = (Vec<usize>, Vec<usize>, Layout, Layout)> {
    shapes().prop_flat_map(|shape| {
        let rank = shape.len();
        let smaller =
            shape.iter().map(|&len| prop_oneof![3 => Just(len), 1 => Just(1)]).collect::<Vec<_>>();
        (Just(shape), smaller, layouts(rank), layouts(rank))
    })
}

fn copies_faithfully<T: Element>(source: ArrayD<T>, mut target: ArrayD<T>) {
    assert!(View::from(source.view()).to_vec().unwrap().iter().eq(&source));
    ViewMut::from(target.view_mut()).assign(View::from(source.view())).unwrap();
    assert!(target == source.broadcast(target.shape()).unwrap());
}

proptest! {
    #![proptest_config(cases(192))]

    #[test]
    fn mixed_dtypes_in_any_layout((shape, smaller, first, second) in operands(), seed: u64) {
        let a = laid_out(&shape, &first, seed, |bits| bits as i32);
        let b = laid_out(&smaller, &second, !seed, |bits| bits as u8);
        let expected = Zip::from(&a).and_broadcast(&b).map_collect(|&a, &b| a.wrapping_sub(b.into()));
        let (mut ours, b) = (Array::from(a), Array::from(b));
        prop_assert!((&ours - &b).as_ndarray()? == expected);
        prop_assert!((-(&b - &ours)).as_ndarray()? == expected);
        ours -= &b;
        prop_assert!(ours.as_ndarray()? == expected);
    }

    #[test]
    fn copies_of_each_element_size((shape, smaller, first, second) in operands(), size in 0..5, seed: u64) {
        macro_rules! check {
            ($element:expr) => {
                copies_faithfully(laid_out(&smaller, &first, seed, $element), laid_out(&shape, &second, !seed, $element))
            };
        }
        match size {
            0 => check!(|bits| bits as u8),
            1 => check!(|bits| bits as u16),
            2 => check!(|bits| bits),
            3 => check!(scattered),
            _ => check!(|bits| Complex::new(scattered(bits), f64::from(bits))),
        }
    }

    #[test]
    fn division_by_one_divisor(dividends in prop::collection::vec(any::<i64>(), 40), divisor: i64, shift in 0..64) {
        macro_rules! check {
            ($($int:ty),*) => {$({
                let divisor = (divisor >> shift) as $int;
                let dividends: Vec<$int> = dividends.iter().map(|&x| x as $int).chain([<$int>::MIN, <$int>::MAX, 0]).collect();
                let floor = |x: $int| match i128::from(divisor) {
                    0 => 0,
                    d => (i128::from(x) * d.signum()).div_euclid(d.abs()) as $int,
                };
                let expected: Vec<$int> = dividends.iter().map(|&x| floor(x)).collect();
                prop_assert_eq!(xp::floor_divide(Array::from(dividends), divisor)?.to_vec()?, expected);
            })*};
        }
        check!(i8, i16, i32, i64, u8, u16, u32, u64);
    }
}

#[test]
fn elementwise_bits_are_the_same_in_every_setting() {
    let x = Array::from_iter((0..70_001u32).map(|i| scattered(i.wrapping_mul(0x9e37_79b9))));
    let results = in_every_setting(|| bits(&(xp::exp(&x).unwrap() * xp::sin(&x).unwrap() / &x)));
    assert!(results.iter().all(|result| *result == results[0]));
}

#[test]
fn a_scalar_gives_the_bits_of_an_array_that_repeats_it() -> xp::Result<()> {
    let any_bits = (0..5000u64).map(|i| f64::from_bits(i.wrapping_mul(0x9e37_79b9_7f4a_7c15)));
    let ordinary = (0..5000u32).map(|i| scattered(i.wrapping_mul(0x9e37_79b9)));
    let values = Array::from_iter(any_bits.chain(ordinary).chain([-0.0, -1.0, -f64::INFINITY]));
    type Function = fn(&DynArray, &DynArray) -> xp::Result<DynArray>;
    let functions: [Function; 4] = [
        |a, b| xp::pow(a, b),
        |a, b| xp::pow(b, a),
        |a, b| xp::subtract(b, a),
        |a, b| xp::clip(a, b, &(b + 1)),
    ];
    for x in [values.astype::<f32>()?.into_dyn(), values.into_dyn()] {
        for (scalar, function) in
            [0.5, 2.0, 3.0, -1.25].into_iter().flat_map(|s| functions.map(|f| (s, f)))
        {
            let (one, many) =
                (xp::full([0; 0], scalar, x.dtype())?, xp::full(x.size(), scalar, x.dtype())?);
            let with = |other| bits(&function(&x, other).unwrap().astype().unwrap());
            for &level in xp::simd::levels() {
                assert!(
                    xp::simd::with_level(level, || with(&one) == with(&many)),
                    "{scalar} {level}"
                );
            }
        }
    }
    Ok(())
}

#[test]
fn a_result_larger_than_the_cache_is_whole() -> xp::Result<()> {
    let x = Array::from_iter(0..5_000_003i32);
    assert!((&x * 3).iter()?.eq((0..5_000_003).map(|i| 3 * i)));

    let mut target = xp::full(x.size() + 2, -1i32, ..)?;
    target.slice_mut(s![1..-1])?.assign(x.lazy() * 3 + 1)?;
    assert!(
        target.iter()?.eq([-1].into_iter().chain((0..5_000_003).map(|i| 3 * i + 1)).chain([-1]))
    );

    // None of these rows is a whole number of cache lines.
    for row_len in [3, 131, 3001] {
        let size = 5_000_000 / row_len * row_len;
        let rows = Array::from_vec([size / row_len, row_len], (0..size).collect())?;
        let sums = rows.lazy() + x.slice(s![..row_len])?;
        assert!(sums.eval()?.iter()?.eq((0..size).map(|i| i + i % row_len)));
    }
    Ok(())
}

#[test]
fn many_callers_share_the_pool() {
    use rayon::prelude::*;
    let x = Array::from_iter(0..200_000);
    let total = |k: i32| xp::sum(&x + k, ..).unwrap().item().unwrap();
    let expected = |k: i32| 19_999_900_000 + 200_000 * i64::from(k);
    assert!((0..64).into_par_iter().all(|k| total(k) == expected(k)));
    std::thread::scope(|scope| {
        for k in 0..4 {
            scope.spawn(move || (0..20).for_each(|_| assert_eq!(total(k), expected(k))));
        }
    });
}

#[test]
fn a_panic_in_a_kernel_reaches_the_caller() {
    xp::operator! {
        fn fussy(x): Integer -> Same {
            integers => |x| if x == 77 { panic!("not 77") } else { x },
        }
    }
    let x = Array::from_iter((0..500_000).rev());
    assert!(std::panic::catch_unwind(|| fussy(&x)).is_err());
    assert_eq!(fussy(array![1]).unwrap(), array![1]);
    assert_eq!(xp::max(&x + 1, ..).unwrap().item().unwrap(), 500_000);
}
