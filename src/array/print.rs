//! Arrays as text, laid out as NumPy does.

use std::fmt::{self, Debug, Display, Formatter};

use super::{Array, View, ViewMut};
use crate::backend;
use crate::dtype::{DType, ElementType, Scalar};
use crate::error::{Result, Tuple};
use crate::storage::{Device, Dims, Raw, Strides};

/// A larger array shows only its edges.
const MOST_ELEMENTS: usize = 1000;
const EDGE: usize = 3;
const LINE_WIDTH: usize = 80;
/// Edges along many axes multiply, so past this count the outer axes show only their first index.
const MOST_SHOWN: usize = 10_000;

struct Printer<'a> {
    raw: &'a Raw,
    /// The shown elements alone, if the array is not on the host.
    fetched: Option<Raw>,
    precision: Option<usize>,
    shown: Vec<Shown>,
}

/// How many indices to show at each end of an axis.
struct Shown {
    head: usize,
    tail: usize,
    len: usize,
}

impl Shown {
    fn has_gap(&self) -> bool {
        self.head + self.tail < self.len
    }

    /// With `None` for the gap.
    fn indices(&self) -> impl Iterator<Item = Option<usize>> {
        let tail = (self.len - self.tail..self.len).map(Some);
        (0..self.head).map(Some).chain(self.has_gap().then_some(None)).chain(tail)
    }

    /// Where an index comes among the shown ones.
    fn place_of(&self, index: usize) -> usize {
        if index < self.head { index } else { index + self.head + self.tail - self.len }
    }
}

/// Brings the shown elements of an array that is not empty to the host.
fn fetch(raw: &Raw, shown: &[Shown]) -> Result<Raw> {
    let axes = shown.iter().zip(raw.strides()).flat_map(|(shown, &stride)| {
        let ends = if shown.tail > 0 { 2 } else { 1 };
        [(ends, stride.wrapping_mul((shown.len - shown.tail) as isize)), (shown.head, stride)]
    });
    let (lengths, strides): (Dims, Strides) = axes.filter(|&(len, _)| len > 1).unzip();
    let shape = Dims::from_iter(shown.iter().map(|shown| shown.head + shown.tail));
    backend::to_host(raw.clone().restrided(0, &lengths, &strides)?)?.reshaped(&shape)
}

impl<'a> Printer<'a> {
    fn new(raw: &'a Raw, abbreviate: bool, precision: Option<usize>) -> Result<Self> {
        let abbreviate = abbreviate && raw.size() > MOST_ELEMENTS;
        let mut count = 1;
        let indices = |&len: &usize| {
            let (head, tail) = match len {
                _ if abbreviate && len > 1 && count * len.min(2 * EDGE) > MOST_SHOWN => (1, 0),
                _ if abbreviate && len > 2 * EDGE => (EDGE, EDGE),
                _ => (len, 0),
            };
            count *= head + tail;
            Shown { head, tail, len }
        };
        let shape = if raw.size() == 0 { &[0] } else { raw.shape() };
        let mut shown: Vec<_> = shape.iter().rev().map(indices).collect();
        shown.reverse();
        let is_remote = raw.device() != Device::HOST && raw.size() > 0;
        let fetched = is_remote.then(|| fetch(raw, &shown)).transpose()?;
        Ok(Printer { raw, fetched, precision, shown })
    }

    fn hides_shape(&self) -> bool {
        self.raw.size() == 0 || self.shown.iter().any(Shown::has_gap)
    }

    fn float(&self, value: f64) -> String {
        match self.precision {
            _ if value.is_nan() => "nan".into(),
            Some(digits) => format!("{value:.digits$}"),
            None if self.raw.dtype().real() == DType::Float64 => format!("{value:?}"),
            None => format!("{:?}", value as f32),
        }
    }

    fn element(&self, index: &[usize]) -> String {
        let places = || index.iter().zip(&self.shown).map(|(&i, shown)| shown.place_of(i));
        let value = match &self.fetched {
            Some(fetched) => fetched.get_scalar(&Dims::from_iter(places())),
            None => self.raw.get_scalar(index),
        };
        match value {
            Scalar::Real(value) => self.float(value),
            Scalar::Complex(z) => {
                let sign = if z.im.is_sign_negative() && !z.im.is_nan() { '-' } else { '+' };
                format!("{}{sign}{}j", self.float(z.re), self.float(z.im.abs()))
            }
            other => other.to_string(),
        }
    }

    fn widest(&self, index: &mut Vec<usize>) -> usize {
        let Some(shown) = self.shown.get(index.len()) else { return self.element(index).len() };
        let widths = shown.indices().flatten().map(|i| {
            index.push(i);
            let width = self.widest(index);
            index.pop();
            width
        });
        widths.max().unwrap_or(0)
    }

    fn write(
        &self,
        f: &mut Formatter<'_>,
        index: &mut Vec<usize>,
        margin: usize,
        width: usize,
    ) -> fmt::Result {
        let Some(shown) = self.shown.get(index.len()) else {
            return write!(f, "{:>width$}", self.element(index));
        };
        let (inner_axes, margin) = (self.shown.len() - index.len() - 1, margin + 1);
        let per_line = if inner_axes > 0 {
            1
        } else {
            (LINE_WIDTH.saturating_sub(margin) / (width + 2)).max(1)
        };
        f.write_str("[")?;
        for (place, i) in shown.indices().enumerate() {
            match place {
                0 => {}
                _ if place % per_line != 0 => f.write_str(", ")?,
                _ => write!(f, ",{}{:margin$}", "\n".repeat(inner_axes.max(1)), "")?,
            }
            let Some(i) = i else {
                f.write_str("...")?;
                continue;
            };
            index.push(i);
            self.write(f, index, margin, width)?;
            index.pop();
        }
        f.write_str("]")
    }

    fn print(&self, f: &mut Formatter<'_>, margin: usize) -> fmt::Result {
        self.write(f, &mut Vec::new(), margin, self.widest(&mut Vec::new()))
    }
}

/// A device's failure is printed in place of the elements, since `format!` panics on an error.
fn print(printer: &Result<Printer<'_>>, f: &mut Formatter<'_>, margin: usize) -> fmt::Result {
    match printer {
        Ok(printer) => printer.print(f, margin),
        Err(error) => write!(f, "<{error}>"),
    }
}

fn debug(raw: &Raw, f: &mut Formatter<'_>) -> fmt::Result {
    // `dbg!` sets the alternate flag, so it cannot mean "everything" here.
    let printer = Printer::new(raw, true, f.precision());
    f.write_str("array(")?;
    print(&printer, f, "array(".len())?;
    if printer.as_ref().map_or(true, Printer::hides_shape) {
        write!(f, ", shape={}", Tuple(raw.shape()))?;
    }
    write!(f, ", dtype={}", raw.dtype())?;
    if raw.device() != Device::HOST {
        write!(f, ", device={}", raw.device())?;
    }
    f.write_str(")")
}

macro_rules! printing {
    ($($type:ty),*) => {$(
        /// Shows the elements; of more than 1,000, only the edges unless the format is `{:#}`.
        /// A precision, as in `{:.2}`, applies to each element.
        impl<T: ElementType> Display for $type {
            fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
                print(&Printer::new(self.raw(), !f.alternate(), f.precision()), f, 0)
            }
        }

        impl<T: ElementType> Debug for $type {
            fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
                debug(self.raw(), f)
            }
        }
    )*};
}

printing!(Array<T>, View<'_, T>, ViewMut<'_, T>);
