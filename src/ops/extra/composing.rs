//! Steps that composed functions share, on arrays of any dtype and device.

use std::ops::Range;

use crate::array::{DynArray, Expr, Operand, raw_of};
use crate::backend;
use crate::dtype::{Class, DType, Dyn, ElementType, Promote};
use crate::error::Result;
use crate::ops::ArrayLike;
use crate::storage::{Device, Raw, RawMut};

/// The element type of a result that is computed in double precision: `f64` or `Complex<f64>`.
pub(super) type Double<T> = <<T as ElementType>::Inexact as Promote<f64>>::Output;

/// The run-time form of [`Double`].
pub(super) fn double(dtype: DType) -> DType {
    if Class::ComplexFloating.contains(dtype) { DType::Complex128 } else { DType::Float64 }
}

/// Refuses complex numbers, naming the argument that holds them.
pub(super) fn require_real(name: &str, dtype: DType) -> Result<()> {
    if Class::ComplexFloating.contains(dtype) {
        crate::error::bail!(DType, "{name} must be real, not {dtype}");
    }
    Ok(())
}

/// An array to keep among a function's options.
pub(super) fn kept<T>(x: impl ArrayLike<T>) -> Result<DynArray> {
    DynArray::adopt(raw_of(x)?)
}

/// An expression that reads the elements as `dtype`.
pub(super) fn lazy_as(x: Raw, dtype: DType) -> Result<Expr<Dyn>> {
    Ok(DynArray::adopt(x)?.lazy().cast(dtype))
}

/// The elements at `range` along an axis, read as `dtype`.
pub(super) fn lazy_part(
    x: &Raw,
    axis: usize,
    range: Range<usize>,
    dtype: DType,
) -> Result<Expr<Dyn>> {
    lazy_as(x.clone().narrowed(axis, range), dtype)
}

/// Overwrites `target` with an array or an expression, broadcast and cast.
pub(super) fn write(target: &RawMut<'_>, source: impl Operand) -> Result<()> {
    let source = source.into_arg();
    let mut program = source.program(target.dtype())?;
    program.then_cast(target.dtype())?;
    program.device = target.device();
    backend::write(&program, target)
}

/// An array made of its real part, which is part 0, and if it is complex of part 1 as well.
pub(super) fn by_parts(
    device: Device,
    dtype: DType,
    shape: &[usize],
    part: impl Fn(usize) -> Result<Expr<Dyn>>,
) -> Result<Raw> {
    let mut out = backend::unfilled(device, dtype, shape)?;
    for which in 0..dtype.size() / dtype.real().size() {
        write(&out.make_mut()?.part(|all| Ok(all.component(which)))?, part(which)?)?;
    }
    Ok(out)
}

/// Declares each keyword as a function that starts some options, and as a method that adds to them.
macro_rules! keywords {
    ($options:ident: $(
        $(#[$doc:meta])*
        fn $name:ident $(<$T:ident: $bound:path>)? ($value:ident: $type:ty) => $stored:expr;
    )+) => {$(
        $(#[$doc])*
        pub fn $name$(<$T: $bound>)?($value: $type) -> $options {
            $options::from(..).$name($value)
        }

        impl $options {
            $(#[$doc])*
            pub fn $name$(<$T: $bound>)?(self, $value: $type) -> Self {
                $options { $name: $stored, ..self }
            }
        }
    )+};
}
pub(super) use keywords;
