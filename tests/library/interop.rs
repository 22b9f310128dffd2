//! Conversion to and from `ndarray` shares the elements.

use ndarray::{ArrayD, arr2, s};
use xparray::{self as xp, Array, View, ViewMut, array};

#[test]
fn an_owned_array_goes_there_and_back_in_place() -> xp::Result<()> {
    let theirs = arr2(&[[1.0, 2.0], [3.0, 4.0]]);
    let address = theirs.as_ptr();
    let mut ours = Array::from(theirs);
    ours *= 2;
    assert_eq!(ours.as_ndarray()?.as_ptr(), address);
    let back = ArrayD::try_from(ours)?;
    assert_eq!((back.as_ptr(), back[[1, 0]]), (address, 6.0));
    Ok(())
}

#[test]
fn any_layout_converts() -> xp::Result<()> {
    let mut theirs = arr2(&[[1, 2, 3], [4, 5, 6]]);
    assert_eq!(View::from(theirs.slice(s![..;-1, ..;2])).to_vec()?, [4, 6, 1, 3]);
    ViewMut::from(theirs.column_mut(1)).assign(0)?;
    let ours = Array::from(theirs.slice_move(s![..;-1, 1..]));
    assert_eq!(ours, array![[0, 6], [0, 3]]);
    assert_eq!(ours.as_ndarray()?, arr2(&[[0, 6], [0, 3]]).into_dyn());
    assert_eq!(ArrayD::try_from(ours.t()?)?, arr2(&[[0, 0], [6, 3]]).into_dyn());
    assert_eq!(xp::broadcast_to(array![7], [2, 2])?.as_ndarray()?.sum(), 28);
    assert_eq!(Array::from(ndarray::Array2::<u8>::zeros((0, 3))).as_ndarray()?.shape(), [0, 3]);
    Ok(())
}

#[test]
fn approximate_comparison_checks_shape_and_values() {
    approx::assert_relative_eq!(array![0.1] + 0.2, array![0.3]);
    approx::assert_relative_ne!(array![0.3], array![0.31]);
    approx::assert_ulps_ne!(array![0.3], array![[0.3]]);
}
