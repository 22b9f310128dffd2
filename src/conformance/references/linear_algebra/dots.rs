//! Sums of products, to which every contraction comes down.

use ndarray::Axis;

use crate::conformance::references::prelude::*;

/// The sums along the last axes, which must be equally long. The other axes broadcast, or there
/// is no result.
pub(crate) fn dots(
    cx: &Context,
    dtype: DType,
    a: &ArrayD<Scalar>,
    b: &ArrayD<Scalar>,
) -> Option<ArrayD<Target>> {
    let ((&length, a_shape), (&b_length, b_shape)) =
        (a.shape().split_last()?, b.shape().split_last()?);
    let shape = broadcast_shapes([a_shape, b_shape]).filter(|_| length == b_length)?;
    let [a_rows, b_rows] = [a_shape, b_shape].map(|own| {
        let rows = HostArray::new(DType::UInt32, own, 0..own.iter().product::<usize>());
        rows.broadcast(&shape)
    });
    let pairs = a_rows.iter().zip(b_rows.iter()).map(|(i, j)| (i.int() as usize, j.int() as usize));
    let targets = if dtype.is_float() {
        let [a, b] = [a, b].map(|x| rows(x, Row::new));
        pairs.map(|(i, j)| float_target(cx, dtype, &a[i], &b[j])).collect()
    } else {
        let [a, b] = [a, b].map(|x| rows(x, |row| row.iter().map(|x| x.int()).collect::<Vec<_>>()));
        pairs.map(|(i, j)| integer_target(cx, dtype, &a[i], &b[j])).collect()
    };
    Some(ArrayD::from_shape_vec(shape, targets).expect("one target for each pair"))
}

fn rows<T>(x: &ArrayD<Scalar>, convert: impl Fn(&[Scalar]) -> T) -> Vec<T> {
    x.lanes(Axis(x.ndim() - 1)).into_iter().map(|row| convert(&row.to_vec())).collect()
}

struct Row {
    /// Each element with its modulus.
    elements: Vec<(C64, f64)>,
    is_whole: bool,
}

impl Row {
    fn new(row: &[Scalar]) -> Row {
        let elements: Vec<_> = row.iter().map(|x| (x.complex(), x.complex().norm())).collect();
        let is_whole = elements.iter().all(|(z, _)| z.re.fract() == 0.0 && z.im.fract() == 0.0);
        Row { elements, is_whole }
    }
}

fn float_target(cx: &Context, dtype: DType, a: &Row, b: &Row) -> Target {
    let (mut total, mut magnitude) = (C64::ZERO, 0.0);
    for ((x, x_size), (y, y_size)) in a.elements.iter().zip(&b.elements) {
        (total, magnitude) = (total + x * y, magnitude + x_size * y_size);
    }
    let is_complex = dtype.kind() == Kind::Complex;
    if !magnitude.is_finite() {
        // The standard does not say what a complex product makes of an infinity.
        let is_open = is_complex && !magnitude.is_nan();
        return if is_open { Target::Any } else { bounds::near(dtype, total, 0.0) };
    }
    if a.is_whole && b.is_whole && 4.0 * magnitude * dtype.eps().min(DType::Float32.eps()) < 1.0 {
        return Target::Equal(if is_complex { total.into() } else { total.re.into() });
    }
    bounds::near(dtype, total, bounds::allowance(cx, dtype, a.elements.len()) * magnitude)
}

fn integer_target(cx: &Context, dtype: DType, a: &[i128], b: &[i128]) -> Target {
    let (mut total, mut below, mut above) = (0i128, 0i128, 0i128);
    for (x, y) in a.iter().zip(b) {
        let product = x.wrapping_mul(*y);
        total = total.wrapping_add(product);
        (below, above) =
            (below.saturating_add(product.min(0)), above.saturating_add(product.max(0)));
    }
    let (least, greatest) = dtype.int_range();
    let may_overflow = below < least || above > greatest;
    if may_overflow && !cx.profile.strict { Target::Any } else { Target::Exact(total.into()) }
}
