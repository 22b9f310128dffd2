//! From a transform's keywords to its passes over the axes.

use smallvec::{SmallVec, smallvec};

use super::options::{FftOptions, Norm};
use crate::backend;
use crate::dtype::Class;
use crate::error::{Result, Tuple, bail};
use crate::program::fourier::{Kind, Pass};
use crate::storage::{Dims, Raw, layout};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Direction {
    Forward,
    Inverse,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Over {
    OneAxis,
    ManyAxes,
}

/// `kind` is that of the pass over the last of the axes; any others are complex.
pub(super) fn transform(
    x: Raw,
    options: FftOptions,
    kind: Kind,
    direction: Direction,
    over: Over,
) -> Result<Raw> {
    let class = if kind == Kind::FromReal { Class::RealFloating } else { Class::ComplexFloating };
    class.require(x.dtype())?;
    let axes = axes(&x, &options, over)?;
    if axes.is_empty() && kind != Kind::Complex {
        bail!(Axis, "needs an axis to transform");
    }
    let is_inverse = direction == Direction::Inverse;
    let (mut passes, mut shape) = (SmallVec::<[Pass; 4]>::new(), Dims::from_slice(x.shape()));
    for (place, &axis) in axes.iter().enumerate() {
        let kind = if place + 1 == axes.len() { kind } else { Kind::Complex };
        let len = x.shape()[axis] as i128;
        let points = match options.lengths.as_ref().map(|lengths| lengths[place]) {
            Some(-1) if over == Over::ManyAxes => len,
            Some(points) => points,
            None if kind == Kind::ToReal => 2 * (len - 1).max(0),
            None => len,
        };
        let Ok(points @ 1..) = usize::try_from(points) else {
            let shape = Tuple(x.shape());
            bail!(Value, "cannot transform {points} points along axis {axis} of shape {shape}");
        };
        passes.push(Pass { kind, axis, points, is_inverse, scale: 1.0 });
        shape[axis] = points;
    }
    layout::checked_size(&shape, x.dtype().complex())?;
    // The real pass comes where the data are real. The others go from the innermost axis out.
    passes.sort_by_key(|pass| {
        let stride = x.strides()[pass.axis].unsigned_abs();
        (pass.kind == Kind::ToReal, pass.kind != Kind::FromReal, stride)
    });
    let points: f64 = passes.iter().map(|pass| pass.points as f64).product();
    if let Some(last) = passes.last_mut() {
        last.scale = match (options.norm, direction) {
            (Norm::Ortho, _) => points.sqrt().recip(),
            (Norm::Backward, Direction::Inverse) | (Norm::Forward, Direction::Forward) => {
                points.recip()
            }
            _ => 1.0,
        };
    }
    passes.iter().try_fold(x, backend::fft)
}

/// The axes, which are as many as any lengths given.
fn axes(x: &Raw, options: &FftOptions, over: Over) -> Result<Dims> {
    if options.has_keywords_of_diff {
        bail!(Value, "takes neither prepend nor append");
    }
    let axes = match over {
        Over::OneAxis => smallvec![options.axes.single_or(-1, x.ndim())?],
        Over::ManyAxes => options.axes.or_all(x.ndim())?,
    };
    match &options.lengths {
        Some(lengths) if over == Over::ManyAxes && options.axes.0.is_none() => {
            bail!(Axis, "the lengths {} need their axes to be given", Tuple(lengths))
        }
        Some(lengths) if lengths.len() != axes.len() => {
            bail!(Axis, "lengths {} and axes {} differ in number", Tuple(lengths), Tuple(&axes))
        }
        _ => Ok(axes),
    }
}
