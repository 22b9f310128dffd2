//! Sums of products, to which every contraction comes down.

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
    Some(match dtype.is_float() {
        true => each_pair(&shape, [a, b], Factors::new, |a, b| float_target(cx, dtype, a, b)),
        false => {
            let ints = |row: &[Scalar]| row.iter().map(|x| x.int()).collect::<Vec<_>>();
            each_pair(&shape, [a, b], ints, |a, b| integer_target(cx, dtype, a, b))
        }
    })
}

/// `target` of each pair of rows, which are prepared once and then broadcast to `shape`.
fn each_pair<T>(
    shape: &[usize],
    sides: [&ArrayD<Scalar>; 2],
    prepare: fn(&[Scalar]) -> T,
    target: impl Fn(&T, &T) -> Target,
) -> ArrayD<Target> {
    let rows = sides.map(|x| x.map_axis(Axis(x.ndim() - 1), |row| prepare(&row.to_vec())));
    let [a, b] = rows.each_ref().map(|rows| rows.broadcast(shape).expect("checked before"));
    let targets = a.iter().zip(&b).map(|(a, b)| target(a, b)).collect();
    ArrayD::from_shape_vec(shape, targets).expect("one target for each pair")
}

struct Factors {
    /// Each element with its modulus.
    elements: Vec<(C64, f64)>,
    is_whole: bool,
}

impl Factors {
    fn new(row: &[Scalar]) -> Factors {
        let elements: Vec<_> = row.iter().map(|x| (x.complex(), x.complex().norm())).collect();
        let is_whole = elements.iter().all(|(z, _)| z.re.fract() == 0.0 && z.im.fract() == 0.0);
        Factors { elements, is_whole }
    }
}

fn float_target(cx: &Context, dtype: DType, a: &Factors, b: &Factors) -> Target {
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
