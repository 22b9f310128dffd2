//! Populations of elements, each made to expose one kind of fault.

use crate::conformance::references::prelude::*;

/// Makes an array of the dtype being checked.
pub(crate) type Sampler = fn(&Cases, &[usize]) -> HostArray;

pub(crate) fn constant(dtype: DType, shape: &[usize], value: impl Into<Scalar>) -> HostArray {
    HostArray::vector(dtype, [value]).cycled(shape)
}

/// The value, made normal for a subject that may flush subnormals to zero.
pub(crate) fn normal(cx: &Context, x: Scalar) -> Scalar {
    let least = if cx.profile.strict { 0.0 } else { cx.dtype.smallest_normal() };
    x.map_parts(|x| if x != 0.0 && x.abs() < least { least.copysign(x) } else { x })
}

pub(crate) fn special(g: &Cases) -> HostArray {
    HostArray::vector(g.dtype, landmarks(g.dtype).iter().map(|&x| normal(g, x)))
}

pub(crate) fn awkward(g: &Cases, shape: &[usize]) -> HostArray {
    array_with(g.dtype, shape, || normal(g, g.draw(Fill::Awkward.of(g.dtype))))
}

pub(crate) fn moderate(g: &Cases, shape: &[usize]) -> HostArray {
    g.array(shape, Fill::Moderate)
}

/// A few values, so that most elements tie.
pub(crate) fn ties(g: &Cases, shape: &[usize]) -> HostArray {
    g.array(shape, Fill::Whole(-2, 3))
}

/// Values of all magnitudes whose order the standard defines: no NaN, and one zero. Some tie.
pub(crate) fn ordered(g: &Cases, shape: &[usize]) -> HostArray {
    array_with(g.dtype, shape, || {
        let fill = g.pick(&[Fill::Awkward, Fill::Awkward, Fill::Whole(-2, 3)]);
        let x = normal(g, g.draw(fill.of(g.dtype)));
        x.map_parts(|x| if x.is_nan() { 0.75 } else { x + 0.0 })
    })
}

/// Small values among NaN and both zeros.
pub(crate) fn unordered(g: &Cases, shape: &[usize]) -> HostArray {
    let part = || g.pick(&[f64::NAN, -f64::NAN, 0.0, -0.0, 1.0, -1.0, 2.0, f64::INFINITY]);
    array_with(g.dtype, shape, || C64::new(part(), part()))
}

pub(crate) fn signed_zeros(g: &Cases, shape: &[usize]) -> HostArray {
    let part = || g.pick(&[0.0, -0.0, 0.0, -0.0, 1.0, -1.0]);
    array_with(g.dtype, shape, || C64::new(part(), part()))
}

/// Values that differ only in their last bits, which a narrower or a floating type would merge.
pub(crate) fn neighbours(g: &Cases, shape: &[usize]) -> HostArray {
    array_with(g.dtype, shape, || match g.draw(0..13usize) {
        steps if g.dtype.is_float() => Scalar::Real(1.0 + steps as f64 * g.dtype.eps()),
        steps => Scalar::Int(g.dtype.int_range().1 - steps as i128),
    })
}

/// Integers that differ only in their top bits, and floats too large or small for a narrower type.
pub(crate) fn distant(g: &Cases, shape: &[usize]) -> HostArray {
    let unit = g.pick(&[g.dtype.largest() / 32.0, g.dtype.smallest_normal()]);
    array_with(g.dtype, shape, || match g.draw(0..16usize) {
        steps if g.dtype.is_float() => Scalar::Real((steps as f64 - 8.0) * unit),
        steps => Scalar::Int((steps as i128) << (8 * g.dtype.size() - 4)),
    })
}

/// Values that seldom repeat if the dtype is wide, however long the array.
pub(crate) fn scattered(g: &Cases, shape: &[usize]) -> HostArray {
    let element = |_| match g.dtype.is_float() {
        true => g.draw(Fill::Moderate.of(g.dtype)).complex().scale(1000.0).into(),
        false => Scalar::from(g.draw(any::<u64>()) as i64),
    };
    let values = (0..shape.iter().product()).map(element);
    HostArray::new(g.dtype, shape, values.map(|x| x.cast(g.dtype).map_parts(|x| x + 0.0)))
}

/// Valid indices into an axis of `length`, counted from its start.
pub(crate) fn indices(g: &Cases, shape: &[usize], length: usize) -> HostArray {
    array_with(g.profile.default_index, shape, || g.draw(0..length))
}

/// Valid indices into an axis of `length`, counted from either end.
pub(crate) fn signed_indices(g: &Cases, shape: &[usize], length: usize) -> HostArray {
    array_with(g.profile.default_index, shape, || g.draw(0..2 * length) as i64 - length as i64)
}

pub(crate) fn mask(g: &Cases, shape: &[usize]) -> HostArray {
    g.array_of(DType::Bool, shape, Fill::Awkward)
}

/// Landmarks of `dtype` and values that use all of its bits, to be promoted.
pub(crate) fn promotable(g: &Cases, dtype: DType, length: usize) -> HostArray {
    let drawn = std::iter::repeat_with(|| g.draw(Fill::Moderate.of(dtype)));
    let listed = landmarks(dtype).iter().copied();
    let listed = listed
        .filter(|x| x.real() == 0.0 || x.real().abs() >= dtype.smallest_normal() || x.is_nan());
    HostArray::vector(dtype, listed.chain(drawn).take(length))
}

/// Enough for the landmarks of any dtype, and some more.
pub(crate) const PROMOTABLE: usize = 131;

/// Python scalars of each type that an array of the dtype takes without changing its dtype.
pub(crate) fn scalars(cx: &Context) -> Vec<Scalar> {
    let (least, greatest) = cx.dtype.int_range();
    let reals = [0.1, -0.0, f64::NAN, f64::NEG_INFINITY, cx.dtype.largest()].map(Scalar::Real);
    let reals = reals.into_iter().chain([Scalar::Int(3)]);
    match cx.dtype.kind() {
        Kind::Bool => vec![false.into(), true.into()],
        Kind::Real => reals.collect(),
        Kind::Complex => reals
            .chain([(0.1, -2.7), (-0.0, -0.0)].map(|(re, im)| C64::new(re, im).into()))
            .collect(),
        _ => [0, 5, least, least + 1, greatest - 1, greatest].map(Scalar::Int).into(),
    }
}
