//! Reading and writing single elements, rows and parts, against `ndarray` in any layout.

use std::panic::{AssertUnwindSafe, catch_unwind};

use ndarray::{Array2, ArrayView2, ArrayViewMut2, Axis, Ix3};
use proptest::prelude::*;
use xparray::{self as xp, Array, ErrorKind, View, ViewMut, array, s};

use crate::support::{cases, laid_out, layouts};

fn cubes() -> impl Strategy<Value = ndarray::Array3<i64>> {
    (prop::collection::vec(0..5usize, 3), layouts(3), any::<u64>()).prop_map(
        |(shape, layout, seed)| {
            laid_out(&shape, &layout, seed, i64::from).into_dimensionality::<Ix3>().unwrap()
        },
    )
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn elements_are_those_of_ndarray(mut theirs in cubes()) {
        let mut ours = Array::from(theirs.clone());
        let before = (ours.clone(), theirs.clone());
        for ((i, j, k), element) in theirs.indexed_iter_mut() {
            prop_assert_eq!((ours[[i, j, k]], ours.view()[[i, j, k]], ours.get((i, j, k))?), (*element, *element, *element));
            ours[[i, j, k]] += i as i64;
            ours.view_mut()?[[i, j, k]] ^= k as i64;
            *element = (*element + i as i64) ^ k as i64;
        }
        prop_assert_eq!(ours.as_ndarray()?, theirs.view().into_dyn());
        prop_assert_eq!(before.0.as_ndarray()?, before.1.into_dyn());
    }

    #[test]
    fn every_way_to_write_goes_in_row_major_order(theirs in cubes(), is_shared: bool) {
        type Write = fn(&mut Array<i64>) -> xp::Result<()>;
        let counted = Vec::from_iter(theirs.iter().zip(0..).map(|(x, count)| x + count));
        let ways: [Write; 5] = [
            |x| x.iter_mut().map(|all| all.zip(0..).for_each(|(x, count)| *x += count)),
            |x| x.as_slice_mut().map(|all| all.iter_mut().zip(0..).for_each(|(x, count)| *x += count)),
            |x| x.as_ndarray_mut().map(|all| all.into_iter().zip(0..).for_each(|(x, count)| *x += count)),
            |x| {
                let mut counts = 0..;
                x.map_inplace(|x| x + counts.next().unwrap())
            },
            |x| {
                let mut counts = 0..;
                x.rows_mut()?.try_for_each(|mut row| row.map_inplace(|x| x + counts.next().unwrap()))
            },
        ];
        for write in ways {
            let mut ours = Array::from(theirs.clone());
            let sharer = is_shared.then(|| ours.clone());
            write(&mut ours)?;
            prop_assert_eq!(ours.into_vec()?, &counted[..]);
            if let Some(sharer) = sharer {
                prop_assert_eq!(sharer.as_ndarray()?, theirs.view().into_dyn());
            }
        }
    }

    #[test]
    fn rows_and_halves_are_those_of_ndarray(mut theirs in cubes(), axis in 0..3usize, at in 0..5usize) {
        let (mut ours, at) = (Array::from(theirs.clone()), at.min(theirs.shape()[axis]));
        prop_assert_eq!(ours.rows()?.len(), theirs.shape()[0]);
        for (our_row, their_row) in ours.rows()?.rev().zip(theirs.outer_iter().rev()) {
            prop_assert_eq!(our_row.as_ndarray()?, their_row.into_dyn());
        }
        let (mut first, mut second) = ours.split_at_mut(axis, at)?;
        let (mut their_first, mut their_second) = theirs.view_mut().split_at(Axis(axis), at);
        first += 1;
        second *= 2;
        their_first += 1;
        their_second *= 2;
        let (first, second) = ours.split_at(axis, at)?;
        prop_assert_eq!(first.as_ndarray()?, their_first.into_dyn());
        prop_assert_eq!(second.as_ndarray()?, their_second.into_dyn());
    }
}

/// A write remembers that the elements were not shared, and each of these must make it forget.
#[test]
fn a_write_to_an_element_is_seen_by_nothing_that_shared_it_before() -> xp::Result<()> {
    type Share = fn(&Array<i32>) -> xp::Result<Array<i32>>;
    let sharers: [Share; 6] = [
        |x| Ok(x.clone()),
        |x| x.slice(s![..]),
        |x| x.reshape([2, 2]),
        |x| x.t()?.t(),
        |x| x.lazy().eval(),
        |x| x.view().to_array(),
    ];
    for share in sharers {
        let mut x = array![[0, 0], [0, 0]];
        x[[0, 0]] = 1;
        let mut other = share(&x)?;
        let pending = x.lazy() + 0;
        other[[1, 1]] = 3;
        x[[0, 1]] = 2;
        assert_eq!((x, other), (array![[1, 2], [0, 0]], array![[1, 0], [0, 3]]));
        assert_eq!(pending.eval()?, array![[1, 0], [0, 0]]);
    }
    Ok(())
}

#[test]
fn a_write_to_a_repeated_element_changes_one_place() -> xp::Result<()> {
    type Repeat = fn(Array<i32>) -> xp::Result<Array<i32>>;
    let repeaters: [Repeat; 2] =
        [|x| xp::broadcast_to(x, [2, 3]), |x| xp::sliding_window_view(x, 2, ..)];
    for repeat in repeaters {
        let mut x = array![0, 0, 0];
        x[0] = 0;
        let mut repeated = repeat(x)?;
        repeated[[0, 1]] = 1;
        assert_eq!(repeated.sum(..)?.item()?, 1);
    }
    Ok(())
}

#[test]
fn high_ranks_and_their_parts_are_indexed() -> xp::Result<()> {
    let mut x = xp::arange(0, 64, 1, ..)?.reshape([2; 6])?;
    x[[1, 0, 1, 0, 1, 0]] *= -1;
    assert_eq!(x.reshape(-1)?[0b101010], -0b101010);
    let mut part = x.unstack(0)?.remove(1).unstack(0)?.remove(0);
    part[[0, 0, 0, 1]] += 100;
    assert_eq!((part[[1, 0, 1, 0]], part[[0, 0, 0, 1]]), (-0b101010, 133));
    assert_eq!(x.sum(..)?[[]], 63 * 32 - 84);
    Ok(())
}

#[test]
fn a_bad_index_panics_or_is_an_error() {
    let mut x = array![[1, 2, 3], [4, 5, 6]];
    let message = |work: &mut dyn FnMut()| {
        *catch_unwind(AssertUnwindSafe(work)).unwrap_err().downcast::<String>().unwrap()
    };
    assert_eq!(
        message(&mut || _ = x[[0, 3]] + 1),
        "index 3 is out of bounds for axis 1 of length 3"
    );
    assert_eq!(message(&mut || x[[2, 0]] = 0), "index 2 is out of bounds for axis 0 of length 2");
    assert_eq!(message(&mut || x[1] = 0), "an array of rank 2 takes 2 positions, not 1");
    for error in [x.get([0, 3]), x.get([-3, 0]), x.get(0), x.get([0, 0, 0])] {
        assert_eq!(error.unwrap_err().kind(), ErrorKind::Index);
    }
    assert_eq!(x.split_at(1, 4).unwrap_err().kind(), ErrorKind::Index);
    assert_eq!(Array::from(1).rows().unwrap_err().kind(), ErrorKind::Axis);
    assert_eq!(Array::from(1).rows_mut().unwrap_err().kind(), ErrorKind::Axis);
    let mut column = x.slice_mut(s![.., 0]).unwrap();
    assert_eq!(column.as_slice_mut().unwrap_err().kind(), ErrorKind::Layout);
}

#[test]
fn all_rows_can_be_held_and_written_at_once() -> xp::Result<()> {
    let mut elements = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0];
    let mut whole = ViewMut::from_slice([3, 2], &mut elements)?;
    std::thread::scope(|scope| {
        for (mut row, factor) in whole.rows_mut().unwrap().rev().step_by(2).zip([10, 100]) {
            scope.spawn(move || row *= factor);
        }
    });
    assert_eq!(elements, [100.0, 200.0, 3.0, 4.0, 50.0, 60.0]);
    Ok(())
}

#[test]
fn fixed_ranks_of_ndarray_convert_and_other_ranks_are_named() -> xp::Result<()> {
    let mut x = array![[1, 2, 3], [4, 5, 6]].t()?;
    ArrayViewMut2::try_from(&mut x)?[[2, 0]] = 0;
    assert_eq!(ArrayView2::try_from(&x)?.row(2).to_vec(), [0, 6]);
    assert_eq!(Array2::try_from(x.clone())?, ndarray::arr2(&[[1, 4], [2, 5], [0, 6]]));
    let error = ndarray::Array1::try_from(x).unwrap_err();
    assert_eq!(error.to_string(), "an array of shape (3, 2) does not have rank 1");
    Ok(())
}

#[test]
fn ranges_may_include_their_end_and_any_list_is_an_index() -> xp::Result<()> {
    let x = View::from_slice(5, &[0, 1, 2, 3, 4])?;
    let picks = |index| x.slice(index)?.to_vec();
    assert_eq!(picks(s![1..=2])?, [1, 2]);
    assert_eq!(picks(s![3..=-1])?, [3, 4]);
    assert_eq!(picks(s![..=-4])?, [0, 1]);
    assert_eq!(picks(s![..=-6])?, [0; 0]);
    assert_eq!(picks(s![3..=i128::MAX])?, [3, 4]);
    assert_eq!(picks(s![2..=0;-1])?, [2, 1, 0]);
    assert_eq!(picks(s![..=-2;-1])?, [4, 3]);
    let order: Vec<usize> = vec![4, 0];
    for index in [s![&order], s![&order[..]], s![&[-1, 0]], s![order.clone()]] {
        assert_eq!(picks(index)?, [4, 0]);
    }
    Ok(())
}
