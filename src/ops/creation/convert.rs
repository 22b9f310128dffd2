//! `asarray`: an array from whatever holds elements.

use super::filled::scalar_as;
use super::options::{CopyOptions, Creation, ForAsarray, Keywords, keywords};
use crate::array::foreign::DLPack;
use crate::array::{Array, DynArray, Expr, View, ViewMut, raw_of};
use crate::backend;
use crate::backend::host::copy_slice;
use crate::dtype::{DType, Dyn, Element, ElementType, Scalar};
use crate::error::{Result, bail};
use crate::storage::{Device, Raw};

/// What [`asarray`] takes: an element or a [`Scalar`]; Rust arrays, vectors and slices nested to
/// any depth; or an array, a view or an expression.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not convert to an array",
    note = "arrays hold bool, fixed-width integers, floats and `Complex`; for `usize` use `i64`"
)]
pub trait ArraySource {
    /// The type of the elements.
    type Element: ElementType;
    #[doc(hidden)]
    fn into_source(self) -> Result<Source>;
}

pub enum Source {
    /// Elements where the caller had them.
    InPlace(Raw),
    /// Elements that had to be copied or computed.
    Fresh(Raw),
    Scalar(Scalar),
}

/// An element, or a list of `Rows` of equal shape.
pub trait Rows: Sized {
    type Element: Element;

    /// Appends the lengths of `first`. With no example, those that the type leaves open are 0.
    fn measure(first: Option<&Self>, shape: &mut Vec<usize>);

    /// Copies `items`, each of which must have `shape`, to `out`, which has just the room.
    fn write(items: &[Self], shape: &[usize], out: &mut [Self::Element]) -> Result<()>;

    fn vec_into_source(items: Vec<Self>) -> Result<Source> {
        collect(&items)
    }

    fn rows_into_source(self) -> Result<Source>;
}

impl<T: Element> Rows for T {
    type Element = T;

    fn measure(_: Option<&T>, _: &mut Vec<usize>) {}

    fn write(items: &[T], _: &[usize], out: &mut [T]) -> Result<()> {
        copy_slice(items, out);
        Ok(())
    }

    fn vec_into_source(items: Vec<T>) -> Result<Source> {
        let len = items.len();
        Raw::from_vec(items, &[len]).map(Source::InPlace)
    }

    fn rows_into_source(self) -> Result<Source> {
        Ok(Source::Fresh(Raw::from_element(self)))
    }
}

fn collect<R: Rows>(items: &[R]) -> Result<Source> {
    let mut shape = vec![items.len()];
    R::measure(items.first(), &mut shape);
    backend::from_host(Device::HOST, &shape, |out| R::write(items, &shape[1..], out))
        .map(Source::Fresh)
}

fn write_lists<R: Rows>(
    lists: &[impl AsRef<[R]>],
    shape: &[usize],
    out: &mut [R::Element],
) -> Result<()> {
    let size: usize = shape.iter().product();
    for (place, list) in lists.iter().map(AsRef::as_ref).enumerate() {
        if list.len() != shape[0] {
            bail!(
                Shape,
                "the lists are ragged: one has length {}, another {}",
                shape[0],
                list.len()
            );
        }
        R::write(list, &shape[1..], &mut out[place * size..][..size])?;
    }
    Ok(())
}

macro_rules! lists {
    ($([$($generics:tt)*] $type:ty, $least:expr, |$list:ident| $convert:expr;)*) => {$(
        impl<R: Rows, $($generics)*> Rows for $type {
            type Element = R::Element;

            fn measure(first: Option<&Self>, shape: &mut Vec<usize>) {
                shape.push(first.map_or($least, |list| list.len()));
                R::measure(first.and_then(|list| list.first()), shape);
            }

            fn write(items: &[Self], shape: &[usize], out: &mut [R::Element]) -> Result<()> {
                write_lists::<R>(items, shape, out)
            }

            fn rows_into_source(self) -> Result<Source> {
                let $list = self;
                $convert
            }
        }
    )*};
}

lists! {
    [const N: usize] [R; N], N, |list| collect(&list);
    [const N: usize] &[R; N], N, |list| collect(list);
    [] &[R], 0, |list| collect(list);
    [] &Vec<R>, 0, |list| collect(list);
    [] Vec<R>, 0, |list| R::vec_into_source(list);
}

impl<R: Rows> ArraySource for R {
    type Element = R::Element;
    fn into_source(self) -> Result<Source> {
        self.rows_into_source()
    }
}

impl ArraySource for Scalar {
    type Element = Dyn;
    fn into_source(self) -> Result<Source> {
        Ok(Source::Scalar(self))
    }
}

macro_rules! arrays {
    ($($variant:ident: $($type:ty),*;)*) => {$($(
        impl<T: ElementType> ArraySource for $type {
            type Element = T;
            fn into_source(self) -> Result<Source> {
                raw_of(self).map(Source::$variant)
            }
        }
    )*)*};
}

arrays! {
    InPlace: Array<T>, &Array<T>, View<'_, T>, &View<'_, T>, &ViewMut<'_, T>;
    Fresh: Expr<T>, &Expr<T>;
}

/// An array from a scalar, nested lists, an array or a view, by default of their element type.
///
/// An array shares its elements with the result, and a flat `Vec` passed by value gives up its
/// own. With a `dtype`, elements are cast as [`Array::astype`] casts them.
///
/// ```
/// # use xparray::{self as xp, array};
/// assert_eq!(xp::asarray(vec![vec![1, 2], vec![3, 4]], ..)?, array![[1, 2], [3, 4]]);
/// assert_eq!(xp::asarray(&[1, 2], xp::dtype::<f32>())?, array![1.0, 2.0]);
/// assert_eq!(xp::asarray(2.5, ..)?.ndim(), 0);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// Nested lists must not be ragged, and [`copy(false)`](crate::copy) refuses anything that takes a
/// copy.
pub fn asarray<S: ArraySource, O: Creation<S::Element, ForAsarray>>(
    obj: S,
    options: O,
) -> Result<Array<O::Element>> {
    Array::produce("asarray", || convert(obj.into_source()?, keywords(options)))
}

fn convert(source: Source, Keywords { dtype, device, copy, .. }: Keywords) -> Result<Raw> {
    let target = |own: DType| dtype.unwrap_or(own);
    let copy = match &source {
        Source::InPlace(raw) => copy_before_moving(raw.device(), device, copy)?,
        _ => copy,
    };
    let converted = match (source, copy) {
        (Source::InPlace(raw), Some(false)) if target(raw.dtype()) != raw.dtype() => {
            bail!(Layout, "casting {} to {} takes a copy", raw.dtype(), target(raw.dtype()))
        }
        (Source::InPlace(raw), Some(false)) if !raw.is_borrowed() => Ok(raw),
        (_, Some(false)) => bail!(Layout, "an array cannot own these elements without a copy"),
        (Source::InPlace(raw), Some(true)) => raw.copy_as(target(raw.dtype())),
        (Source::InPlace(raw) | Source::Fresh(raw), _) => raw.cast(target(raw.dtype())),
        (Source::Scalar(value), _) => scalar_as(value, target(value.default_dtype())),
    };
    moved(converted?, device)
}

/// `x` on the device of a keyword, if that was given.
pub(crate) fn moved(x: Raw, device: Option<Device>) -> Result<Raw> {
    let device = device.unwrap_or(x.device());
    backend::transfer(x, device)
}

/// What is left of the keyword `copy` for a result that will be [`moved`], which may itself copy.
pub(crate) fn copy_before_moving(
    from: Device,
    to: Option<Device>,
    copy: Option<bool>,
) -> Result<Option<bool>> {
    match (to.filter(|&to| to != from), copy) {
        (None, _) => Ok(copy),
        (Some(to), Some(false)) => bail!(Layout, "moving from {from} to {to} takes a copy"),
        (Some(_), _) => Ok(None),
    }
}

/// The array that a DLPack tensor describes, over the same memory where that is possible.
///
/// Misaligned elements are copied, and so are bools with a byte other than 0 and 1. With
/// `xp::copy(true)` the result always has elements of its own.
///
/// ```
/// use xparray::{self as xp, array, foreign::DLPack};
///
/// let tensor = DLPack::versioned(array![1.5, 2.5], false)?;
/// assert_eq!(xp::from_dlpack(tensor, ..)?, array![1.5, 2.5].into_dyn());
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// The tensor is not in main memory, has a dtype or a major version that this crate lacks, or
/// needs a copy that `xp::copy(false)` forbids.
pub fn from_dlpack(x: DLPack, options: impl Into<CopyOptions>) -> Result<DynArray> {
    let CopyOptions { copy, device } = options.into();
    Array::produce("from_dlpack", || {
        let copy = copy_before_moving(x.device()?, device, copy)?;
        moved(x.import(copy)?, device)
    })
}

crate::ops::signature::functions! {
    chapter creation;

    /// An array from an array, a number, nested sequences, or another library's array.
    ///
    /// Memory is shared where possible, unless copy is true. An array that needs no change is
    /// returned itself.
    fn asarray(
        obj: Object, /, *,
        dtype: Option<DType> = None, device: Option<Device> = None, copy: Option<bool> = None,
    ) -> Array {
        /// Numbers mix as Python's do, and arrays promote. With neither, there is none.
        fn general_dtype(nested: &Value<'_>) -> xp::Result<Option<DType>> {
            let (mut numbers, mut arrays, mut left) = (None, Vec::new(), vec![nested]);
            while let Some(value) = left.pop() {
                match value {
                    Value::Scalar(number) => numbers = numbers.max(Some(number.default_dtype())),
                    Value::Array(x) => arrays.push(x.dtype()),
                    Value::Tuple(items) => left.extend(items),
                    _ => {}
                }
            }
            match arrays.is_empty() {
                true => Ok(numbers),
                false => xp::result_type(arrays.into_iter().chain(numbers)).map(Some),
            }
        }

        // Rust has no list of mixed numbers, so each is converted alone, and the results stacked.
        fn convert(
            obj: &Value<'_>,
            dtype: Option<DType>,
            device: Option<Device>,
            copy: Option<bool>,
        ) -> xp::Result<xp::DynArray> {
            let options = xp::dtype_of(dtype).device(device).copy(copy);
            match obj {
                Value::Array(x) => xp::asarray(&**x, options),
                Value::Scalar(only) => xp::asarray(*only, options),
                Value::Tuple(_) if copy == Some(false) => {
                    bail!(Layout, "a sequence cannot become an array without a copy")
                }
                Value::Tuple(items) => {
                    let dtype = match dtype {
                        Some(dtype) => dtype,
                        None => general_dtype(obj)?.unwrap_or(DType::Float64),
                    };
                    let rows = items.iter().map(|item| convert(item, Some(dtype), device, None));
                    match items.len() {
                        0 => xp::empty(0, xp::dtype_of(dtype).device(device)),
                        _ => xp::stack(rows.collect::<xp::Result<Vec<_>>>()?, 0),
                    }
                }
                _ => bail!(Value, "'obj' must be {}", Kind::Object),
            }
        }

        convert(obj, dtype, device, copy)
    }

    /// An array over the memory of any object that has __dlpack__, or a copy of it.
    fn from_dlpack(
        x: Object, /, *, device: Option<Device> = None, copy: Option<bool> = None,
    ) -> Array {
        let Some(x) = x.as_array() else { bail!(Value, "'x' must be an array") };
        xp::from_dlpack(xp::foreign::DLPack::versioned(x, false)?, xp::copy(copy).device(device))
    }
}
