//! Arrays as text, laid out as NumPy does.

use std::fmt::{self, Debug, Display, Formatter};

use super::{Array, DynArray, View, ViewMut};
use crate::backend;
use crate::dtype::{DType, ElementType, Scalar};
use crate::error::{Result, Tuple};
use crate::storage::{Device, Dims, Raw, Strides, memory};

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
pub struct Shown {
    head: usize,
    tail: usize,
    len: usize,
}

impl Shown {
    /// Whether some are left out.
    pub fn has_gap(&self) -> bool {
        self.head + self.tail < self.len
    }

    /// With `None` for the gap.
    pub fn indices(&self) -> impl Iterator<Item = Option<usize>> {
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
    fn new(raw: &'a Raw, most: usize, edge: usize, precision: Option<usize>) -> Result<Self> {
        let abbreviate = raw.size() > most;
        let most_shown = MOST_SHOWN.max(most).max(edge.saturating_mul(2).saturating_pow(2));
        let both_edges = edge.saturating_mul(2);
        let mut count = 1;
        let indices = |&len: &usize| {
            let (head, tail) = match len {
                _ if abbreviate && len > 1 && count * len.min(both_edges) > most_shown => (1, 0),
                _ if abbreviate && len > both_edges => (edge, edge),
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

    fn value(&self, index: &[usize]) -> Scalar {
        let places = || index.iter().zip(&self.shown).map(|(&i, shown)| shown.place_of(i));
        match &self.fetched {
            Some(fetched) => fetched.get_scalar(&Dims::from_iter(places())),
            None => self.raw.get_scalar(index),
        }
    }

    /// Visits the index of each shown element, in row-major order.
    fn for_each_shown(&self, index: &mut Vec<usize>, visit: &mut impl FnMut(&[usize])) {
        let Some(shown) = self.shown.get(index.len()) else { return visit(index) };
        for i in shown.indices().flatten() {
            index.push(i);
            self.for_each_shown(index, visit);
            index.pop();
        }
    }

    fn element(&self, index: &[usize]) -> String {
        match self.value(index) {
            Scalar::Real(value) => self.float(value),
            Scalar::Complex(z) => {
                let sign = if z.im.is_sign_negative() && !z.im.is_nan() { '-' } else { '+' };
                format!("{}{sign}{}j", self.float(z.re), self.float(z.im.abs()))
            }
            other => other.to_string(),
        }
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
        let mut width = 0;
        self.for_each_shown(&mut Vec::new(), &mut |i| width = self.element(i).len().max(width));
        self.write(f, &mut Vec::new(), margin, width)
    }
}

/// For a binding that prints in its own way: what is shown of each axis, and those elements in
/// row-major order. Of more than `most`, that is `edge` at each end. An empty array has one axis.
pub fn excerpt(x: &DynArray, most: usize, edge: usize) -> Result<(Vec<Shown>, Vec<Scalar>)> {
    let printer = Printer::new(x.raw(), most, edge.max(1), None)?;
    let count = printer.shown.iter().map(|shown| shown.head + shown.tail).product();
    let mut values = memory::try_vec(count)?;
    printer.for_each_shown(&mut Vec::new(), &mut |index| values.push(printer.value(index)));
    Ok((printer.shown, values))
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
    let printer = Printer::new(raw, MOST_ELEMENTS, EDGE, f.precision());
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
                let most = if f.alternate() { usize::MAX } else { MOST_ELEMENTS };
                print(&Printer::new(self.raw(), most, EDGE, f.precision()), f, 0)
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
