//! Reductions and scans of a program's one output.

use super::Program;
use crate::dtype::DType;

/// How the terms for one result combine. NaN wins every comparison, and integers wrap.
#[derive(Clone, Copy)]
pub(crate) enum Fold {
    /// Floats are added in more precision than they have, and divided before they are rounded.
    Sum {
        divisor: f64,
    },
    Product,
    /// The sum of squared deviations from the mean, over a positive divisor; otherwise NaN.
    Variance {
        divisor: f64,
    },
    Extreme(End),
    /// The index of the first extreme term, counting in row-major order.
    PlaceOf(End),
    /// Of the terms that are true.
    Count,
    Any,
    All,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum End {
    Least,
    Greatest,
}

pub(crate) struct Reduction<'a> {
    pub terms: Program<'a>,
    /// Of the terms. It is not empty.
    pub shape: &'a [usize],
    /// Distinct. They stay in the result, with length 1.
    pub axes: &'a [usize],
    pub fold: Fold,
    pub result: DType,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Running {
    Sum,
    Product,
}

/// Running totals along one axis, in a row-major array. Floats accumulate in double precision.
pub(crate) struct Scan<'a> {
    pub terms: Program<'a>,
    /// Of the terms.
    pub shape: &'a [usize],
    pub axis: usize,
    pub running: Running,
    /// Whether the total of no terms comes first.
    pub include_initial: bool,
    pub result: DType,
}
