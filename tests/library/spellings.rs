//! The spellings that must keep compiling, with unsuffixed literals and single bounds.

use xparray::{
    self as xp, Array, ArrayLike, Complex, DynArray, FullPrecision, Integer, Numeric, RealFloating,
    array, s,
};

#[test]
fn concrete_code() -> xp::Result<()> {
    let a = array![1i8, 2, 4];
    let b = array![[8u8], [128]];
    let c: Array<i16> = &a | &b;
    let d: Array<i8> = 8 | &a;
    assert_eq!(xp::bitwise_or(&a, &b)?, c);
    assert_eq!(d.to_vec()?, [9, 10, 12]);

    let total: i64 = xp::sum(&c, ..)?.item()?;
    assert_eq!(total, 422);
    assert_eq!(xp::sum(&c, c.ndim() - 1)?, array![31, 391]);
    assert_eq!(xp::sum(&c, [0, 1])?.shape(), [0; 0]);
    assert_eq!(xp::sum(&c, xp::axis(0).keepdims(true))?, array![[138, 140, 144]]);
    assert_eq!(c.slice(s![.., 1..-1])?, array![[10], [130]]);
    assert_eq!(array![1.5f32].bitcast::<u32>()?, array![0x3fc0_0000]);

    let x = array![0.0, 0.0];
    let mut out = array![5.0, 5.0];
    out.assign(xp::exp(x.lazy() * 2.0))?;
    assert_eq!((2.0 * &out).shape(), [2]);
    assert_eq!(xp::sum(&out, ..)?.item()?, 2.0);
    assert_eq!(&out / out.size(), array![0.5, 0.5]);
    assert_eq!(array![2.0f32] * Complex::new(0.0, 1.0), array![Complex::new(0.0, 2.0)]);

    let unknown: DynArray = a.into_dyn();
    assert_eq!(&unknown * 2, array![2i8, 4, 8].into_dyn());
    assert_eq!(&unknown + &b, array![[9i16, 10, 12], [129, 130, 132]].into_dyn());
    Ok(())
}

#[test]
fn methods_and_writes() -> xp::Result<()> {
    let mut x = array![[1.0, -2.0, 3.0, -4.0], [1.0, 2.0, 3.0, 4.0]];
    assert_eq!(x.abs()?.sum(0)?.reshape((2, -1))?, array![[2.0, 4.0], [6.0, 8.0]]);
    assert_eq!(x.pow(2)?.maximum(&x)?.clip(.., 5)?.min(1)?, array![1.0, 1.0]);
    assert_eq!(x.lazy().square().sqrt().greater(2).count_nonzero(..)?.item()?, 4);
    assert_eq!(x.slice(s![0..=1, [2, 0]])?, array![[3.0, 1.0], [3.0, 1.0]]);

    x.map_inplace(|v| v * 2.0)?;
    for mut row in x.rows_mut()? {
        row *= 0.5;
    }
    *x.slice_mut(s![0, 1..])? += 1;
    x[[1, 0]] = x[[0, 1]] + 1.0;
    assert_eq!(x, array![[1.0, -1.0, 4.0, -3.0], [0.0, 2.0, 3.0, 4.0]]);

    let mask = array![true, false];
    assert_eq!(xp::where_(&mask, 1.0, 0.0)?.sum(..)?.item()?, 1.0);
    let bytes: Array<u8> = xp::where_(&mask, 255, 0)?;
    assert_eq!(
        xp::where_(mask.lazy(), 0.5f32, 2.0).eval()? * bytes.astype::<f32>()?,
        array![127.5, 0.0]
    );
    Ok(())
}

#[test]
fn generic_code() -> xp::Result<()> {
    fn zscore<T: RealFloating>(x: &Array<T>) -> xp::Result<Array<T>> {
        Ok((x - xp::mean(x, 0)?) / (1e-9 + xp::std(x, 0)?))
    }
    fn norm<T: RealFloating>(x: impl ArrayLike<T>) -> xp::Result<T> {
        x.square()?.sum(..)?.sqrt()?.maximum(1e-9)?.item()
    }
    fn scale<T: Numeric>(mut x: Array<T>, factor: T) -> Array<T> {
        x *= factor;
        -x * 2 + factor
    }
    fn low_bits<T: Integer>(x: &Array<T>) -> xp::Result<T::Sum> {
        xp::sum(xp::abs(x)? & 3, ..)?.item()
    }
    fn there_and_back<T: FullPrecision>(x: &Array<T>) -> xp::Result<Array<T>> {
        Ok(xp::abs(x * Complex::new(0.0, 2.0) * x)? / x.size())
    }
    assert_eq!(zscore(&array![1.0f32, 3.0])?, array![-1.0, 1.0]);
    assert_eq!(norm(array![3.0f32, 4.0].view())?, 5.0);
    assert_eq!(scale(array![1, 2], 3), array![-3, -9]);
    assert_eq!(low_bits(&array![-7i8, 2])?, 5);
    assert_eq!(there_and_back(&array![3.0f32])?, array![18.0]);
    Ok(())
}

#[test]
fn arrays_cross_threads() {
    fn shared<T: Send + Sync>(value: T) -> T {
        value
    }
    let x = shared(array![1]);
    assert_eq!(shared(shared(x.view()) + shared(x.lazy())).eval().unwrap(), array![2]);
    assert_eq!(shared(xp::sum(&x, 3).unwrap_err()).kind(), xp::ErrorKind::Axis);
}
