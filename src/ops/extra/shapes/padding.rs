//! Extending an array at its ends.

use std::ops::Range;

use super::pad_options::{Keyword, PadMode, PadOptions, ReflectType, Sides};
use crate::array::{Array, DynArray, Expr, Operand, raw_of};
use crate::dtype::{Class, DType, Dyn, ElementType, Scalar};
use crate::error::{Result, bail};
use crate::ops::ArrayLike;
use crate::ops::extra::composing::{double, lazy_as, write};
use crate::storage::{Dims, Raw};
use crate::{self as xp, backend};

/// An array with more elements before and after each axis: by default zeros.
///
/// The axes are extended in order, so the last decides the corners. A width may exceed its axis.
///
/// ```
/// # use xparray::{self as xp, PadMode, array};
/// assert_eq!(xp::pad(array![1, 2], 1, ..)?, array![0, 1, 2, 0]);
/// assert_eq!(xp::pad(array![1, 2, 3], (2, 0), PadMode::Reflect)?, array![3, 2, 1, 2, 3]);
/// assert_eq!(xp::pad(array![[1]], [(0, 1), (0, 0)], xp::constant_values(9))?, array![[1], [9]]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// Widths must not be negative, and the dtype must hold the constants. Only `Constant` and `Empty`
/// extend an empty axis. A keyword must belong to its mode.
pub fn pad<T: ElementType>(
    array: impl ArrayLike<T>,
    pad_width: impl Into<Sides>,
    options: impl Into<PadOptions>,
) -> Result<Array<T>> {
    Array::produce("pad", || padded(raw_of(array)?, &pad_width.into(), options.into()))
}

/// A mode, with its keyword for each side of each axis.
enum Fill {
    Constant(Vec<[Raw; 2]>),
    Ramp(Vec<[Raw; 2]>),
    Statistic(PadMode, Vec<[usize; 2]>),
    Copy(PadMode, ReflectType),
}

impl Fill {
    fn of(PadOptions { mode, keyword }: PadOptions, x: &Raw) -> Result<Fill> {
        use PadMode::*;

        keyword.iter().try_for_each(|keyword| keyword.require_fit(mode))?;
        let (ndim, dtype) = (x.ndim(), x.dtype());
        let sides = |default: usize| match &keyword {
            Some(Keyword::ConstantValues(s) | Keyword::EndValues(s) | Keyword::StatLength(s)) => {
                s.clone()
            }
            _ => default.into(),
        };
        Ok(match (mode, &keyword) {
            (Constant | Empty, _) => {
                Fill::Constant(sides(0).each("constant_values", ndim, |x| constant(x, dtype))?)
            }
            (LinearRamp, _) => Fill::Ramp(
                sides(0).each("end_values", ndim, |x| Raw::from_scalar(x, double(dtype)))?,
            ),
            (Maximum | Minimum | Median, _) if Class::ComplexFloating.contains(dtype) => {
                bail!(DType, "the mode {mode:?} takes no {dtype} array, which has no order")
            }
            (Maximum | Minimum | Mean | Median, _) => {
                Fill::Statistic(mode, sides(usize::MAX).lengths("stat_length", ndim, 1)?)
            }
            (_, Some(Keyword::ReflectType(ReflectType::Odd))) => {
                Class::Numeric.require(dtype).map(|()| Fill::Copy(mode, ReflectType::Odd))?
            }
            _ => Fill::Copy(mode, ReflectType::Even),
        })
    }
}

/// The value as an element. An integer dtype takes a float only if it is whole.
fn constant(value: Scalar, dtype: DType) -> Result<Raw> {
    match value {
        Scalar::Real(real) if Class::Integer.contains(dtype) => match real.fract() == 0.0 {
            true => Raw::from_scalar(Scalar::Int(real as i128), dtype),
            false => bail!(DType, "an array of {dtype} cannot hold the constant {real:?}"),
        },
        _ if dtype == DType::Bool => value.cast::<bool>().map(Raw::from_element),
        Scalar::Bool(flag) => Raw::from_scalar(Scalar::Int(flag.into()), dtype),
        _ => Raw::from_scalar(value, dtype),
    }
}

fn padded(x: Raw, widths: &Sides, options: PadOptions) -> Result<Raw> {
    let (widths, fill) = (widths.lengths("pad_width", x.ndim(), 0)?, Fill::of(options, &x)?);
    let grown = |axis: usize| widths[axis].into_iter().fold(x.shape()[axis], usize::saturating_add);
    let shape: Dims = (0..x.ndim()).map(grown).collect();
    if !matches!(fill, Fill::Constant(_))
        && let Some(axis) = (0..x.ndim()).find(|&axis| x.shape()[axis] == 0 && shape[axis] > 0)
    {
        bail!(Value, "axis {axis} is empty, so only a constant can extend it");
    }
    let mut out = backend::unfilled(x.device(), x.dtype(), &shape)?;
    if out.size() == 0 {
        return Ok(out);
    }
    let middle = Vec::from_iter(x.shape().iter().zip(&widths).map(|(len, w)| w[0]..w[0] + len));
    out.make_mut()?.part(|all| Ok(within(all, &middle, 0)))?.copy_from(&x)?;

    for (axis, pair) in widths.iter().enumerate() {
        let (len, mut of_whole) = (x.shape()[axis], None);
        for (side, &width) in pair.iter().enumerate().filter(|&(_, &width)| width > 0) {
            let mut end = End { out: &mut out, middle: &middle, axis, side, len, width };
            match &fill {
                Fill::Constant(values) => {
                    end.set(len..len + width, DynArray::adopt(values[axis][side].clone())?)?
                }
                Fill::Ramp(values) => end.ramp(&values[axis][side])?,
                Fill::Copy(mode, reflect_type) => end.repeat(*mode, *reflect_type)?,
                Fill::Statistic(mode, lengths) => {
                    let count = lengths[axis][side].min(len);
                    let value = match of_whole.take().filter(|_| count == len) {
                        Some(value) => value,
                        None => statistic(*mode, end.get(len - count..len), axis)?,
                    };
                    end.set(len..len + width, &value)?;
                    of_whole = (count == len).then_some(value);
                }
            }
        }
    }
    Ok(out)
}

/// The part that is no padding along the axes from `first` on.
fn within(all: Raw, middle: &[Range<usize>], first: usize) -> Raw {
    (first..middle.len()).fold(all, |part, axis| part.narrowed(axis, middle[axis].clone()))
}

/// One end of one axis, seen so that its `len` elements come first and `width` more follow them.
struct End<'a> {
    out: &'a mut Raw,
    middle: &'a [Range<usize>],
    axis: usize,
    /// 0 for before, and 1 for after.
    side: usize,
    len: usize,
    width: usize,
}

impl<'a> End<'a> {
    fn select(&self, range: Range<usize>) -> impl FnOnce(Raw) -> Raw + use<'a> {
        let End { middle, axis, side, .. } = *self;
        move |all| {
            let lanes = within(all, middle, axis + 1);
            match side {
                0 => lanes.stepped(axis, middle[axis].end - 1 - range.start, range.len(), -1),
                _ => lanes.stepped(axis, middle[axis].start + range.start, range.len(), 1),
            }
        }
    }

    fn get(&self, range: Range<usize>) -> Raw {
        self.select(range)(self.out.clone())
    }

    /// A copy, since writing to an array that is still shared would copy the whole.
    fn copy(&self, range: Range<usize>) -> Result<Raw> {
        self.get(range).copy_as(self.out.dtype())
    }

    fn set(&mut self, range: Range<usize>, values: impl Operand) -> Result<()> {
        let select = self.select(range);
        write(&self.out.make_mut()?.part(|all| Ok(select(all)))?, values)
    }

    fn ramp(&mut self, end_value: &Raw) -> Result<()> {
        let (len, width, dtype) = (self.len, self.width, self.out.dtype());
        let edge = lazy_as(self.copy(len - 1..len)?, double(dtype))?;
        let end = lazy_as(backend::transfer(end_value.clone(), self.out.device())?, double(dtype))?;
        let options = xp::dtype_of(DType::Float64).device(self.out.device());
        let mut shape = Dims::from_elem(1, self.out.ndim() - self.axis);
        shape[0] = width;
        let steps_from_end =
            xp::reshape(xp::arange(width as i64 - 1, -1, -1, options)?, &shape[..], ..)?;
        let line = (edge - &end) * steps_from_end / width as f64 + end;
        self.set(
            len..len + width,
            if Class::Integer.contains(dtype) { xp::floor(line) } else { line },
        )
    }

    /// Each round copies all that is filled so far, which stays a whole number of periods.
    fn repeat(&mut self, mode: PadMode, reflect_type: ReflectType) -> Result<()> {
        let (mut filled, total, dtype) = (self.len, self.len + self.width, self.out.dtype());
        if mode == PadMode::Edge || filled == 1 {
            return self.set(filled..total, lazy_as(self.copy(filled - 1..filled)?, dtype)?);
        }
        while filled < total {
            let mirror = filled - usize::from(mode == PadMode::Reflect);
            let count = mirror.min(total - filled);
            let source = match mode {
                PadMode::Wrap => self.copy(0..count)?,
                _ => self.copy(mirror - count..mirror)?.flipped(self.axis),
            };
            let mut values = lazy_as(source, dtype)?;
            if reflect_type == ReflectType::Odd {
                let edge = lazy_as(self.copy(filled - 1..filled)?, dtype)?;
                values = &edge + (&edge - values);
            }
            self.set(filled..filled + count, values)?;
            filled += count;
        }
        Ok(())
    }
}

fn statistic(mode: PadMode, lanes: Raw, axis: usize) -> Result<Expr<Dyn>> {
    let (dtype, along) = (lanes.dtype(), xp::axis(axis).keepdims(true));
    let ordered = if dtype == DType::Bool { DType::UInt8 } else { dtype };
    let value = match mode {
        PadMode::Maximum => return Ok(xp::max(lazy_as(lanes, ordered)?, along)?.lazy()),
        PadMode::Minimum => return Ok(xp::min(lazy_as(lanes, ordered)?, along)?.lazy()),
        PadMode::Mean => xp::average(DynArray::adopt(lanes)?, along)?,
        _ => xp::median(DynArray::adopt(lanes)?, along)?,
    };
    Ok(if Class::Integer.contains(dtype) { xp::round(value.lazy()) } else { value.lazy() })
}

crate::ops::signature::functions! {
    chapter extra;

    /// An array with more elements before and after each axis.
    ///
    /// pad_width is one number, a pair (before, after), or such a pair for each axis; or a
    /// dict from some axes to a number or a pair. The first three forms also serve for
    /// constant_values, by default 0; end_values, where "linear_ramp" ends, by default 0; and
    /// stat_length, the number of elements at an end that "maximum", "minimum", "mean" and "median"
    /// look at, by default all. "edge" repeats the nearest element, "wrap" the other end, and
    /// "reflect" and "symmetric" a mirror image, without and with the nearest element. If
    /// reflect_type is "odd", that image is upside down.
    #[work(heavy(array.size()).max(pad_width.product()))]
    fn extra.pad(
        array: Array, pad_width: Widths,
        mode: Literal[
            "constant", "edge", "reflect", "symmetric", "wrap", "linear_ramp", "maximum", "minimum",
            "mean", "median", "empty"
        ] = "constant", *,
        constant_values: Option<Condition> = None, end_values: Option<Condition> = None,
        stat_length: Option<Condition> = None, reflect_type: Option<Literal>["even", "odd"] = None,
    ) -> Array {
        let mode = match mode {
            "constant" => PadMode::Constant,
            "edge" => PadMode::Edge,
            "reflect" => PadMode::Reflect,
            "symmetric" => PadMode::Symmetric,
            "wrap" => PadMode::Wrap,
            "linear_ramp" => PadMode::LinearRamp,
            "maximum" => PadMode::Maximum,
            "minimum" => PadMode::Minimum,
            "mean" => PadMode::Mean,
            "median" => PadMode::Median,
            "empty" => PadMode::Empty,
            _ => bail!(Value, "{mode:?} is not a mode of padding"),
        };
        let sides = |name, given| Sides::read(name, given, array.ndim());
        let given = [
            constant_values.map(|x| sides("constant_values", x).map(Keyword::ConstantValues)),
            end_values.map(|x| sides("end_values", x).map(Keyword::EndValues)),
            stat_length.map(|x| sides("stat_length", x).map(Keyword::StatLength)),
            reflect_type.map(|name| match name {
                "even" => Ok(Keyword::ReflectType(ReflectType::Even)),
                "odd" => Ok(Keyword::ReflectType(ReflectType::Odd)),
                _ => bail!(Value, "reflect_type is \"even\" or \"odd\", not {name:?}"),
            }),
        ];
        let mut given = given.into_iter().flatten().collect::<Result<Vec<_>>>()?;
        given.iter().try_for_each(|keyword| keyword.require_fit(mode))?;
        xp::pad(array, sides("pad_width", pad_width)?, PadOptions { mode, keyword: given.pop() })
    }
}
