//! Arrays as text.

use xparray::{self as xp, Array, Complex, array};

#[test]
fn small_arrays_line_up() {
    assert_eq!(array![[1, -20], [300, 4]].to_string(), "[[  1, -20],\n [300,   4]]");
    assert_eq!(array![[[1]], [[2]]].to_string(), "[[[1]],\n\n [[2]]]");
    assert_eq!(format!("{:?}", array![0.1f32, f32::NAN]), "array([0.1, nan], dtype=float32)");
    assert_eq!(format!("{:.1}", array![Complex::new(1.0, -2.0)]), "[1.0-2.0j]");
    assert_eq!(Array::from(true).to_string(), "true");
}

#[test]
fn large_and_empty_arrays_are_abbreviated() -> xp::Result<()> {
    let long = Array::from_iter(0..2000);
    assert_eq!(long.to_string(), "[   0,    1,    2, ..., 1997, 1998, 1999]");
    assert_eq!(format!("{long:#}").matches(',').count(), 1999);
    assert_eq!(
        format!("{:?}", Array::<u8>::from_vec([0, 3], vec![])?),
        "array([], shape=(0, 3), dtype=uint8)"
    );
    assert!(xp::broadcast_to(array![1u8], [2; 60])?.to_string().len() < 1_000_000);
    Ok(())
}
