//! The ways in which a map walks its operands.

use xparray::{self as xp, DType, DynArray, Index, s};

use crate::support::{agrees, whole};

fn numbers(shape: &[usize]) -> DynArray {
    whole(DType::Int32, shape, -1000, 1000)
}

fn sum([a, b]: [DynArray; 2]) -> xp::Result<DynArray> {
    xp::add(a, b)
}

#[test]
fn packs_leave_no_element_out_wherever_an_array_starts_and_ends() {
    for dtype in [DType::UInt8, DType::Float32] {
        let x = whole(dtype, &[40_037], 0, 100);
        for (start, end) in [(0, 40_037), (0, 32_768), (1, 40_001), (16, 40_031), (0, 1025)] {
            agrees([&x], |[x]| sum([x.slice(s![start..end])?, x.slice(s![..end - start])?]));
        }
    }
}

#[test]
fn operands_broadcast_along_any_axis() {
    for shape in [[1, 1, 68], [7, 1, 1], [7, 70, 1], [1, 70, 68], [1, 1, 1]] {
        agrees([&numbers(&[7, 70, 68]), &numbers(&shape)], sum);
    }
    agrees([&numbers(&[11_000, 3]), &numbers(&[3])], sum);
}

#[test]
fn operands_may_run_along_different_axes() {
    for (rows, columns) in [(32, 32), (33, 257), (300, 45), (5, 900)] {
        let (a, b) = (numbers(&[rows, columns]), numbers(&[columns, rows]));
        agrees([&a, &b], |[a, b]| sum([a, b.t()?]));
    }
    let (a, b) = (numbers(&[35, 3, 40]), numbers(&[40, 3, 35]));
    agrees([&a, &b], |[a, b]| sum([a, xp::flip(xp::permute_dims(b, [2, 1, 0])?, 0)?]));
}

#[test]
fn a_write_to_a_view_leaves_the_rest_alone() {
    let indices: [&[Index]; 4] =
        [&s![1..-1, 4..-4], &s![.., 1..-2], &s![..;2, ..;-3], &s![..;-1, ..]];
    for index in indices {
        agrees([&numbers(&[200, 208])], |[mut x]| {
            let part = x.slice(index)?;
            x.set(index, xp::add(&part, &part)?)?;
            Ok(x)
        });
    }
}

#[test]
fn many_operands_of_many_axes_exceed_the_room_for_arguments() {
    agrees([&numbers(&[30, 2, 2, 2, 2, 2, 2, 2, 2, 2])], |[x]| {
        let parts = xp::unstack(x, 0)?;
        let mut total = xp::permute_dims(&parts[0], [8, 7, 6, 5, 4, 3, 2, 1, 0])?.lazy();
        for part in &parts[1..] {
            total = total + part;
        }
        total.eval()
    });
}

#[test]
fn arrays_of_any_layout_go_to_each_device_and_back() {
    let devices = xp::info::devices();
    let x = numbers(&[5, 1, 7]);
    for x in [xp::broadcast_to(&x, [2, 5, 3, 7]), xp::flip(x.mt().unwrap(), 0), x.slice(s![..0])] {
        let x = x.unwrap();
        let tour = devices[1..].iter().chain(&devices[..1]);
        let back = tour.fold(x.clone(), |x, &device| {
            let moved = x.to_device(device).unwrap();
            assert_eq!(moved.device(), device);
            moved
        });
        assert_eq!(back, x);
    }
}
