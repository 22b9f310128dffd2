//! Functions that users write: along axes, over any kind of array, and on our vectorised kernels.

use ndarray::Axis;
use proptest::prelude::*;
use xparray::{self as xp, Array, ArrayLike, ErrorKind, ReduceOptions, View, array, s, simd};

use crate::support::{bits, cases, laid_out, layouts};

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn lanes_come_in_row_major_order(
        shape in prop::collection::vec(0..4usize, 3),
        layout in layouts(3),
        axes in prop::sample::subsequence(vec![0, 1, 2], 0..=3).prop_shuffle(),
        keepdims: bool,
    ) {
        let theirs = laid_out(&shape, &layout, 1, u64::from);
        let digest = |state: u64, x: &u64| state.wrapping_mul(31).wrapping_add(*x);
        let options = xp::axis(&axes).keepdims(keepdims);
        let ours = View::from(theirs.view());
        let found = ours.reduce_with(options.clone(), |lane| lane.iter().fold(7, digest))?;
        let sum = ours.sum(options)?;
        prop_assert_eq!(found.shape(), sum.shape());

        let kept = Vec::from_iter((0..3).map(|axis| if axes.contains(&axis) { 1 } else { shape[axis] }));
        let mut expected = ndarray::ArrayD::from_elem(kept.clone(), 7);
        for (at, x) in theirs.indexed_iter() {
            let state = &mut expected[[0, 1, 2].map(|axis| at[axis] % kept[axis])];
            *state = digest(*state, x);
        }
        prop_assert_eq!(found.to_vec()?, Vec::from_iter(expected));
    }

    #[test]
    fn a_function_of_lanes_may_change_their_length(
        shape in prop::collection::vec(1..4usize, 3), layout in layouts(3), axis in 0..3usize,
    ) {
        let theirs = laid_out(&shape, &layout, 1, u64::from);
        let twice = View::from(theirs.view()).apply_along_axis(axis, |lane| lane.repeat(2))?;
        prop_assert_eq!(twice.as_ndarray()?, ndarray::concatenate![Axis(axis), theirs, theirs]);
    }
}

#[test]
fn lanes_of_unequal_results_and_bad_axes_are_refused() {
    let x = array![[1, 1], [2, 2]];
    let ragged = x.apply_along_axis(1, |row| vec![0; row[0] as usize]).unwrap_err();
    assert!(ragged.to_string().contains("1 elements for one lane, and 2 for another"), "{ragged}");
    assert_eq!(x.reduce_with([0, -2], |lane| lane[0]).unwrap_err().kind(), ErrorKind::Axis);
}

#[test]
fn a_composed_reduction_takes_our_keywords_and_any_kind_of_array() -> xp::Result<()> {
    fn deviation(
        x: impl ArrayLike<f64>,
        options: impl Into<ReduceOptions>,
    ) -> xp::Result<Array<f64>> {
        let options = options.into();
        (x.lazy() - x.mean(options.clone().keepdims(true))?).abs().mean(options)
    }
    let mut x = array![[1.0, 3.0], [0.0, 8.0]];
    assert_eq!(deviation(&x, -1)?, array![1.0, 4.0]);
    assert_eq!(deviation(x.view().t()?, xp::axis(0).keepdims(true))?, array![[1.0, 4.0]]);
    assert_eq!(deviation(x.lazy() * 2, ..)?.item()?, 5.0);
    assert_eq!(deviation(x.slice_mut(s![1])?, ..)?.item()?, 4.0);
    Ok(())
}

#[test]
fn generic_code_reads_an_expression_as_it_reads_an_array() -> xp::Result<()> {
    fn read(x: impl ArrayLike<i32>) -> xp::Result<[i32; 6]> {
        let last = x.rows()?.next_back().unwrap();
        let sizes = (x.size() * x.ndim() + x.shape()[0]) as i32;
        Ok([
            sizes,
            x.get([0, 1])?,
            last[0],
            x.t()?[[0, 1]],
            x.iter()?.sum(),
            x.abs()?.max(..)?.item()?,
        ])
    }
    let x = array![[1, 2], [3, -4]];
    assert_eq!(read(&x)?, [10, 2, 3, 3, 2, 4]);
    assert_eq!(read(x.view())?, read(&x)?);
    assert_eq!(read(-(-x.lazy()))?, read(&x)?);
    let error = read(x.lazy() + array![1, 2, 3]).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Shape);
    Ok(())
}

xp::operator! {
    fn softplus(x): RealFloating -> Same {
        floats => blocks |x, out| {
            out.copy_from_slice(x);
            xp::vectorised::exp(out);
            xp::vectorised::log1p(out);
        },
    }
}

#[test]
fn an_operator_on_our_kernels_has_their_bits_at_every_level_on_every_thread() -> xp::Result<()> {
    let x = xp::linspace(-750.0f64, 750.0, 1_000_003, ..)?;
    for &level in simd::levels() {
        let (own, ours) = simd::with_level(level, || (softplus(&x), x.lazy().exp().log1p().eval()));
        assert!(bits(&own?) == bits(&ours?), "at {level}");
    }
    Ok(())
}
