//! Inputs and outputs of any structure, as lists of the suite's arrays.

use std::collections::VecDeque;

use ndarray::Dimension;

use crate::conformance::model::{HostArray, Layout, Scalar, broadcast_shapes, spec};
use crate::conformance::subjects::native::{host, realise, realise_on};
use crate::{Array, DType, Device, DynArray, Element, Error, ErrorKind, Result};

/// What a checked function takes or returns: an array, an owned `ndarray` array, a [`HostArray`]
/// or a number; or a tuple, fixed array, `Vec` or `Option` of such things.
///
/// A check sees the arrays in order, however they are nested, and a number as a 0-d array.
pub trait Arrays: Sized {
    #[doc(hidden)]
    fn flatten(&self, flat: &mut Flat) -> Result<()>;
    #[doc(hidden)]
    fn rebuild(flat: &mut Flat) -> Result<Self>;
}

/// The arrays in a structure, and the length of each `Vec` and `Option` in it.
#[derive(Clone, Debug, Default)]
pub struct Flat {
    pub(super) arrays: VecDeque<HostArray>,
    pub(super) lengths: VecDeque<usize>,
    /// Where the library's arrays are built.
    pub(super) device: Device,
    /// Whether any of the arrays was the library's, and so can lie on a GPU.
    pub(super) is_movable: bool,
    /// Whether the library's arrays keep their layouts, which takes long to find.
    pub(super) keeps_layouts: bool,
}

impl Flat {
    pub(super) fn of(value: &impl Arrays) -> Result<Flat> {
        let mut flat = Flat::default();
        value.flatten(&mut flat)?;
        Ok(flat)
    }

    pub(super) fn with_layouts(value: &impl Arrays) -> Result<Flat> {
        let mut flat = Flat { keeps_layouts: true, ..Flat::default() };
        value.flatten(&mut flat)?;
        Ok(flat)
    }

    pub(super) fn build<T: Arrays>(&self) -> Result<T> {
        T::rebuild(&mut self.clone())
    }

    pub(super) fn map(&self, change: impl FnMut(&HostArray) -> HostArray) -> Flat {
        Flat { arrays: self.arrays.iter().map(change).collect(), ..self.clone() }
    }

    pub(super) fn on(self, device: Device) -> Flat {
        Flat { device, ..self }
    }
}

fn misfit() -> Error {
    Error::new(ErrorKind::Value, "the arrays do not fit the function's types")
}

impl Arrays for HostArray {
    fn flatten(&self, flat: &mut Flat) -> Result<()> {
        flat.arrays.push_back(self.clone());
        Ok(())
    }

    fn rebuild(flat: &mut Flat) -> Result<Self> {
        flat.arrays.pop_front().ok_or_else(misfit)
    }
}

impl Arrays for DynArray {
    fn flatten(&self, flat: &mut Flat) -> Result<()> {
        flat.is_movable = true;
        let values = host(self)?;
        let is_alike = |x: &HostArray| {
            realise(x).is_ok_and(|x| x.raw().strides() == self.raw().strides()) && x.same(&values)
        };
        let layouts = Layout::ALL.into_iter().filter(|_| flat.keeps_layouts);
        let laid_out = layouts.map(|layout| values.laid_out(layout)).find(is_alike);
        laid_out.unwrap_or(values).flatten(flat)
    }

    fn rebuild(flat: &mut Flat) -> Result<Self> {
        realise_on(&HostArray::rebuild(flat)?, flat.device)
    }
}

impl<T: Element> Arrays for Array<T> {
    fn flatten(&self, flat: &mut Flat) -> Result<()> {
        self.clone().into_dyn().flatten(flat)
    }

    fn rebuild(flat: &mut Flat) -> Result<Self> {
        DynArray::rebuild(flat)?.try_into()
    }
}

impl<T: Element + Into<Scalar>, D: Dimension> Arrays for ndarray::Array<T, D> {
    fn flatten(&self, flat: &mut Flat) -> Result<()> {
        HostArray::from_ndarray(T::DTYPE, self).flatten(flat)
    }

    fn rebuild(flat: &mut Flat) -> Result<Self> {
        Array::<T>::rebuild(flat)?
            .to_device(Device::HOST)?
            .as_ndarray()?
            .to_owned()
            .into_dimensionality()
            .map_err(|_| misfit())
    }
}

macro_rules! numbers {
    ($($type:ty),*) => {$(
        impl Arrays for $type {
            fn flatten(&self, flat: &mut Flat) -> Result<()> {
                HostArray::new(<$type>::DTYPE, &[], [*self]).flatten(flat)
            }

            fn rebuild(flat: &mut Flat) -> Result<Self> {
                Array::<$type>::rebuild(flat)?.to_device(Device::HOST)?.item()
            }
        }
    )*};
}

numbers!(bool, i8, i16, i32, i64, u8, u16, u32, u64, f32, f64);

impl Arrays for usize {
    fn flatten(&self, flat: &mut Flat) -> Result<()> {
        (*self as u64).flatten(flat)
    }

    fn rebuild(flat: &mut Flat) -> Result<Self> {
        u64::rebuild(flat)?.try_into().map_err(|_| misfit())
    }
}

impl<T: Arrays> Arrays for Vec<T> {
    fn flatten(&self, flat: &mut Flat) -> Result<()> {
        flat.lengths.push_back(self.len());
        self.iter().try_for_each(|item| item.flatten(flat))
    }

    fn rebuild(flat: &mut Flat) -> Result<Self> {
        (0..flat.lengths.pop_front().ok_or_else(misfit)?).map(|_| T::rebuild(flat)).collect()
    }
}

impl<T: Arrays> Arrays for Option<T> {
    fn flatten(&self, flat: &mut Flat) -> Result<()> {
        flat.lengths.push_back(self.iter().len());
        self.iter().try_for_each(|item| item.flatten(flat))
    }

    fn rebuild(flat: &mut Flat) -> Result<Self> {
        Ok(Vec::rebuild(flat)?.pop())
    }
}

impl<T: Arrays, const N: usize> Arrays for [T; N] {
    fn flatten(&self, flat: &mut Flat) -> Result<()> {
        self.iter().try_for_each(|item| item.flatten(flat))
    }

    fn rebuild(flat: &mut Flat) -> Result<Self> {
        let items: Vec<T> = (0..N).map(|_| T::rebuild(flat)).collect::<Result<_>>()?;
        items.try_into().map_err(|_| misfit())
    }
}

macro_rules! tuples {
    ($(($($type:ident $field:tt),+))*) => {$(
        impl<$($type: Arrays),+> Arrays for ($($type,)+) {
            fn flatten(&self, flat: &mut Flat) -> Result<()> {
                $(self.$field.flatten(flat)?;)+
                Ok(())
            }

            fn rebuild(flat: &mut Flat) -> Result<Self> {
                Ok(($($type::rebuild(flat)?,)+))
            }
        }
    )*};
}

tuples! {
    (A 0) (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
}

/// The reference result of an elementwise operator, from its formula for one element.
///
/// The suite's own code broadcasts and promotes the operands. The result has their promoted dtype,
/// with integers wrapped and floats rounded; or `bool`, if the formula returns a Rust `bool`.
///
/// # Errors
///
/// If the operands do not broadcast or do not promote.
///
/// ```
/// use xparray::array;
/// use xparray::conformance::kit;
///
/// let operands = [array![1i8, 9].into_dyn(), array![4u8].into_dyn()];
/// let distances = kit::elementwise(&operands, |[a, b]| (a.int() - b.int()).abs())?;
/// assert_eq!(distances.to_string(), "int16 (2,) [3, 5]");
/// # Ok::<(), xparray::Error>(())
/// ```
pub fn elementwise<const N: usize, S: Into<Scalar> + 'static>(
    operands: &[impl Arrays; N],
    formula: impl Fn([Scalar; N]) -> S,
) -> Result<HostArray> {
    let operands = Flat::of(operands)?.arrays;
    let mut dtypes = operands.iter().map(HostArray::dtype);
    let dtype = dtypes.next().and_then(|first| dtypes.try_fold(first, spec::promote));
    let dtype = dtype.ok_or_else(|| Error::new(ErrorKind::DType, "the operands do not promote"))?;
    let shape = broadcast_shapes(operands.iter().map(HostArray::shape))
        .ok_or_else(|| Error::new(ErrorKind::Shape, "the operands do not broadcast"))?;
    let operands: Vec<HostArray> = operands.iter().map(|x| x.broadcast(&shape)).collect();
    let results = (0..operands[0].size())
        .map(|at| formula(std::array::from_fn(|i| operands[i].get(at).cast(dtype))));
    let is_predicate = std::any::TypeId::of::<S>() == std::any::TypeId::of::<bool>();
    Ok(HostArray::new(if is_predicate { DType::Bool } else { dtype }, &shape, results))
}
