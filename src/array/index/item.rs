//! The items of an index, and the macro that writes them.

use std::fmt;
use std::ops::{Range, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive};

use crate::array::arguments::wide;
use crate::array::operand::Arr;
use crate::array::{Array, Expr, Int, Operand, View, raw_of};
use crate::dtype::class::IntegerOrBool;
use crate::error::{Result, Tuple};
use crate::storage::Raw;
use crate::storage::memory::try_collect;

/// An index, by Python's rules.
///
/// | Python | Rust |
/// | --- | --- |
/// | `x[0, -1]` | `s![0, -1]` |
/// | `x[1:-1, :]` | `s![1..-1, ..]` |
/// | `x[1:3]`, `x[2::-1]` | also `s![1..=2]`, `s![2..=0;-1]` |
/// | `x[::2]`, `x[5:1:-1]` | `s![..;2]`, `s![5..1;-1]` |
/// | `x[..., None]` | `s![..., NewAxis]` |
/// | `x[mask]`, `x[rows, 1:]` | `s![&mask]`, `s![&rows, 1..]` |
/// | `x[[2, 0]]` | `s![[2, 0]]`, or a slice or `Vec` of integers |
///
/// Ranges are clipped to the axis, and axes left out at the end are taken whole.
///
/// Masks and integer arrays follow NumPy's rules. A mask stands for the indices of its true
/// elements. All the arrays and integers broadcast together, and the axes of that shape take their
/// place in the result, or come first if any other item lies between them. An array must be
/// on the device of what it indexes, while a list goes with any.
///
/// ```
/// use xparray::{NewAxis, array, s};
/// assert_eq!(array![1, 2, 3].slice(s![..;-2, NewAxis])?, array![[3], [1]]);
///
/// let x = array![[1, 2], [3, 4]];
/// assert_eq!(x.slice(s![array![true, false]])?, array![[1, 2]]);
/// assert_eq!(x.slice(s![array![1, 0], array![0, -1]])?, array![3, 2]);
/// assert_eq!(x.slice(s![[1, 0], 0])?, array![3, 1]);
/// # Ok::<(), xparray::Error>(())
/// ```
#[macro_export]
macro_rules! s {
    () => { [$crate::Index::ELLIPSIS] };
    (@[$($done:expr,)*]) => { [$($done),*] };
    (@[$($done:expr,)*] ... $(, $($rest:tt)*)?) => {
        $crate::s!(@[$($done,)* $crate::Index::ELLIPSIS,] $($($rest)*)?)
    };
    (@[$($done:expr,)*] $item:expr $(; $step:expr)? $(, $($rest:tt)*)?) => {
        $crate::s!(@[$($done,)* {
            #[allow(clippy::reversed_empty_ranges)]
            let item = $item;
            $crate::s!(@item item $(, $step)?)
        },] $($($rest)*)?)
    };
    (@item $item:ident) => { $crate::Index::from($item) };
    (@item $range:ident, $step:expr) => { $crate::Index::stepped($range, $step) };
    ($($items:tt)*) => { $crate::s!(@[] $($items)*) };
}

/// One item of an index. [`s!`](crate::s) writes a list of them; build a `Vec` of them when the
/// rank is known only at run time.
#[derive(Clone, Debug)]
pub struct Index(pub(super) Item);

#[derive(Clone)]
pub(super) enum Item {
    At(i128),
    Range {
        bounds: Bounds,
        step: i128,
    },
    NewAxis,
    Ellipsis,
    /// A mask or positions, or the error from copying a view or evaluating an expression.
    Array(Result<Raw>, Form),
}

/// How a mask or positions were written.
#[derive(Clone, Copy)]
pub(super) enum Form {
    Array,
    /// Like a scalar, it goes with any device.
    List,
}

impl fmt::Debug for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = |bound: Option<i128>| bound.map(|bound| bound.to_string()).unwrap_or_default();
        match self {
            Item::At(position) => write!(f, "{position}"),
            Item::Range { bounds, step } => {
                let dots = if bounds.includes_stop { "..=" } else { ".." };
                write!(f, "{}{dots}{};{step}", shown(bounds.start), shown(bounds.stop))
            }
            Item::NewAxis => f.write_str("NewAxis"),
            Item::Ellipsis => f.write_str("..."),
            Item::Array(Ok(raw), _) => write!(f, "{} array {}", raw.dtype(), Tuple(raw.shape())),
            Item::Array(Err(error), _) => write!(f, "{error}"),
        }
    }
}

/// In an index, adds an axis of length 1: the standard's `newaxis`.
#[derive(Clone, Copy, Debug)]
pub struct NewAxis;

/// The ends of a range in an index. Ranges of any [`Int`] convert to it.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub(super) start: Option<i128>,
    pub(super) stop: Option<i128>,
    pub(super) includes_stop: bool,
}

impl Index {
    /// Stands for as many whole axes as the other items leave.
    pub const ELLIPSIS: Index = Index(Item::Ellipsis);

    /// A range with a step, which `s!` writes as `start..stop;step`.
    ///
    /// ```
    /// use xparray::{Index, array};
    /// assert_eq!(array![1, 2, 3].slice([Index::stepped(.., -1)])?, array![3, 2, 1]);
    /// # Ok::<(), xparray::Error>(())
    /// ```
    pub fn stepped(range: impl Into<Bounds>, step: impl Int) -> Index {
        Index(Item::Range { bounds: range.into(), step: wide(step) })
    }

    pub(crate) fn of_array(array: Raw) -> Index {
        Index(Item::Array(array.into_owned(), Form::Array))
    }

    /// The mask or the positions, if this item is an array.
    pub(crate) fn array(&self) -> Option<&Raw> {
        if let Item::Array(Ok(array), _) = &self.0 { Some(array) } else { None }
    }
}

impl<I: Int> From<I> for Index {
    fn from(position: I) -> Index {
        Index(Item::At(wide(position)))
    }
}

fn list_item(positions: &[impl Int]) -> Index {
    // No axis is long enough to tell a position from the nearest that fits.
    let nearest = |&position| Ok(wide(position).clamp(i64::MIN.into(), i64::MAX.into()) as i64);
    let vector = try_collect(positions.iter().map(nearest));
    Index(Item::Array(vector.and_then(|all| Raw::from_vec(all, &[positions.len()])), Form::List))
}

macro_rules! lists {
    ($([$($generics:tt)*] $type:ty),*) => {$(
        impl<I: Int, $($generics)*> From<$type> for Index {
            fn from(positions: $type) -> Index {
                list_item(&positions[..])
            }
        }
    )*};
}

lists!([const N: usize] [I; N], [const N: usize] &[I; N], [] &[I], [] Vec<I>, [] &Vec<I>);

impl From<NewAxis> for Index {
    fn from(_: NewAxis) -> Index {
        Index(Item::NewAxis)
    }
}

fn array_item<T>(array: impl Operand<Kind = Arr<T>>) -> Index {
    Index(Item::Array(raw_of(array).and_then(Raw::into_owned), Form::Array))
}

macro_rules! arrays {
    ($($type:ty),*) => {$(
        impl<T: IntegerOrBool> From<$type> for Index {
            fn from(array: $type) -> Index {
                array_item(array)
            }
        }
    )*};
}

arrays!(Array<T>, &Array<T>, &&Array<T>, View<'_, T>, &View<'_, T>, Expr<T>, &Expr<T>);

macro_rules! ranges {
    ($([$($generics:tt)*] $type:ty => |$range:pat_param| $start:expr, $stop:expr, $includes_stop:expr;)*) => {$(
        impl<$($generics)*> From<$type> for Bounds {
            fn from($range: $type) -> Bounds {
                Bounds { start: $start, stop: $stop, includes_stop: $includes_stop }
            }
        }

        impl<$($generics)*> From<$type> for Index {
            fn from(range: $type) -> Index {
                Index::stepped(range, 1)
            }
        }
    )*};
}

ranges! {
    [I: Int] Range<I> => |range| Some(wide(range.start)), Some(wide(range.end)), false;
    [I: Int] RangeFrom<I> => |range| Some(wide(range.start)), None, false;
    [I: Int] RangeTo<I> => |range| None, Some(wide(range.end)), false;
    [I: Int] RangeInclusive<I> => |range| Some(wide(*range.start())), Some(wide(*range.end())), true;
    [I: Int] RangeToInclusive<I> => |range| None, Some(wide(range.end)), true;
    [] RangeFull => |_| None, None, false;
}
