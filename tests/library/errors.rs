//! Errors name their cause, and leave the operands as they were.

use std::panic::{AssertUnwindSafe, catch_unwind};

use xparray::{self as xp, Array, ErrorKind, array, s};

#[track_caller]
fn fails<T: std::fmt::Debug>(result: xp::Result<T>, kind: ErrorKind, message: &str) {
    let error = result.unwrap_err();
    assert_eq!((error.kind(), error.to_string().as_str()), (kind, message));
}

#[test]
fn messages() {
    let x = array![[1u8, 2, 3]];
    fails(
        xp::add(&x, array![1u8, 2]),
        ErrorKind::Shape,
        "add: shapes (1, 3) and (2,) do not broadcast",
    );
    fails(
        xp::bitwise_or(&x, 300),
        ErrorKind::Overflow,
        "bitwise_or: the scalar 300 is outside the range of uint8, 0 to 255",
    );
    fails(xp::sum(&x, 2), ErrorKind::Axis, "sum: axis 2 is out of range for an array of rank 2");
    fails(xp::sum(&x, [1, -1]), ErrorKind::Axis, "sum: axes (1, -1) name axis 1 twice");
    fails(
        x.slice(s![0, -4]),
        ErrorKind::Index,
        "slice: index -4 is out of bounds for axis 1 of length 3",
    );
    fails(
        x.bitcast::<bool>(),
        ErrorKind::DType,
        "bitcast: not every uint8 is a valid bool; use astype",
    );
    fails(x.item(), ErrorKind::Shape, "item: needs exactly one element, not shape (1, 3)");
    fails(
        xp::pow(array![5], -4),
        ErrorKind::Value,
        "pow: an integer cannot be raised to the negative power -4; cast to a float first",
    );
}

#[test]
fn run_time_dtypes_are_refused_as_compile_time_ones_are() {
    let (float, signed, unsigned) =
        (array![1.0f32].into_dyn(), array![1i64].into_dyn(), array![1u64].into_dyn());
    fails(
        xp::bitwise_or(&float, &float),
        ErrorKind::DType,
        "bitwise_or: takes integer or bool arrays, not float32",
    );
    fails(
        xp::clip(xp::registry::Argument::from(xp::Scalar::Int(0)), &signed, &signed),
        ErrorKind::DType,
        "clip: x must be an array, not a scalar",
    );
    fails(
        xp::add(&signed, &unsigned),
        ErrorKind::DType,
        "add: int64 and uint64 have no common dtype; cast the uint64 one with `.astype::<i64>()?`",
    );
    fails(
        xp::multiply(&signed, 2.5),
        ErrorKind::DType,
        "multiply: an array of int64 does not take the float scalar 2.5; cast the array with `.astype::<f64>()?`",
    );
    fails(
        Array::<f64>::try_from(float),
        ErrorKind::DType,
        "the array holds float32, not float64; convert it with astype",
    );
}

#[test]
fn sizes_that_overflow_or_are_refused() -> xp::Result<()> {
    let long = |len: usize| xp::broadcast_to(array![1.0], len);
    let (huge, large) = (long(1 << 40)?, long(1 << 25)?);
    let overflow = "add: the size of shape (1099511627776, 1099511627776) overflows for float64";
    fails(xp::add(huge.slice(s![.., xp::NewAxis])?, &huge), ErrorKind::Shape, overflow);
    let refused = "add: the system refused to allocate 9007199254740992 bytes";
    fails(xp::add(large.slice(s![.., xp::NewAxis])?, &large), ErrorKind::Allocation, refused);

    let mut square = xp::broadcast_to(&large, [1 << 25, 1 << 25])?;
    assert_eq!(square.assign(2.0).unwrap_err().kind(), ErrorKind::Allocation);
    assert_eq!(square.to_vec().unwrap_err().kind(), ErrorKind::Allocation);
    assert_eq!(square.slice(s![7, 7])?.item()?, 1.0);
    fails(
        Array::from_vec([1; 65], vec![0]),
        ErrorKind::Shape,
        "from_vec: 65 axes are more than the limit of 64",
    );
    Ok(())
}

#[test]
fn an_operator_panics_with_the_same_message_and_writes_nothing() {
    let mut x = array![1u8, 2];
    let mut message_of = |update: fn(&mut Array<u8>)| {
        *catch_unwind(AssertUnwindSafe(|| update(&mut x)))
            .unwrap_err()
            .downcast::<String>()
            .unwrap()
    };
    assert_eq!(
        message_of(|x| *x += 256),
        "add: the scalar 256 is outside the range of uint8, 0 to 255"
    );
    assert_eq!(
        message_of(|x| *x |= array![1u8, 2, 3]),
        "bitwise_or: shapes (2,) and (3,) do not broadcast"
    );
    assert_eq!(
        message_of(|x| *x *= array![[1u8], [2]]),
        "multiply: an array of shape (2,) cannot hold values of shape (2, 2)"
    );
    assert_eq!(x, array![1, 2]);
}

#[test]
fn endless_lists_get_short_errors() {
    let (x, zeros) = (array![1, 2], vec![0; 100_000]);
    let shapes = (0..100_000).map(|place| [2 + place / 99_999]);
    let errors = [
        (xp::roll(&x, 1, &zeros).unwrap_err(), "more than the limit of 1024"),
        (xp::zeros(&zeros, ..).map(|_: xp::Array<f64>| ()).unwrap_err(), "more than the limit"),
        (xp::sum(&x, &zeros).unwrap_err(), "0, ...) name axis 0 twice"),
        (xp::broadcast_shapes(shapes).unwrap_err(), "shapes (2,) and (3,) do not broadcast"),
    ];
    for (error, cause) in errors {
        let message = error.to_string();
        assert!(message.contains(cause) && message.len() < 300, "{message}");
    }
}
