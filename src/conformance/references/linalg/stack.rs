//! Judges a stack one matrix at a time.

use std::collections::{HashMap, HashSet};

use super::matrix::{Matrix, singular_values};
use crate::conformance::references::prelude::*;

/// A relative error above this is no matter of rounding.
const GROSS: f64 = 0.01;

/// An array as matrices. Large stacks repeat a few, so each distinct one is kept once.
struct Distinct {
    matrices: Vec<Matrix>,
    /// Which of the matrices is at each place of the stack.
    places: Vec<usize>,
}

impl Distinct {
    /// What follows the first `batch` axes is a matrix, a column or a single number.
    fn new(x: &HostArray, batch: usize) -> Distinct {
        let (batch, core) = x.shape().split_at(batch);
        let [rows, columns] = [0, 1].map(|axis| core.get(axis).copied().unwrap_or(1));
        let (size, length) = (rows * columns, rows * columns * x.dtype().size());
        let (mut matrices, mut seen) = (Vec::new(), HashMap::new());
        let find = |place: usize| {
            *seen.entry(&x.bytes()[place * length..][..length]).or_insert_with(|| {
                let element = |(i, j)| x.get(place * size + i * columns + j).complex();
                matrices.push(Matrix::from_shape_fn((rows, columns), element));
                matrices.len() - 1
            })
        };
        let places = (0..batch.iter().product()).map(find).collect();
        Distinct { matrices, places }
    }
}

/// A finite argument of shape `(..., rows, columns)`.
pub(super) struct Stack {
    pub dtype: DType,
    pub batch: Vec<usize>,
    pub rows: usize,
    pub columns: usize,
    /// The relative error allowed in a factorisation.
    pub allowance: f64,
    distinct: Distinct,
}

impl Stack {
    /// The error is what a call with such an argument should give.
    pub fn new(cx: &Context, x: &HostArray) -> Result<Stack, Expected> {
        let [batch @ .., rows, columns] = x.shape() else { return Err(our_error()) };
        let (dtype, rows, columns) = (x.dtype(), *rows, *columns);
        let distinct = Distinct::new(x, batch.len());
        if !distinct.matrices.iter().flatten().all(|z| z.is_finite()) {
            return Err(Expected::Open);
        }
        let allowance = bounds::allowance(cx, dtype, rows.max(columns));
        Ok(Stack { dtype, batch: batch.to_vec(), rows, columns, allowance, distinct })
    }

    pub fn square(cx: &Context, x: &HostArray) -> Result<Stack, Expected> {
        let stack = Stack::new(cx, x)?;
        if stack.rows == stack.columns { Ok(stack) } else { Err(our_error()) }
    }

    pub fn any(&self, test: impl Fn(&Matrix) -> bool) -> bool {
        self.distinct.matrices.iter().any(test)
    }

    /// Leaves the call open unless every matrix is clearly of full rank at this precision.
    pub fn full_rank(self) -> Result<Stack, Expected> {
        let is_doubtful = |a: &Matrix| match singular_values(a)[..] {
            [largest, .., smallest] => smallest <= 100.0 * self.dtype.eps().min(1e-4) * largest,
            [only] => only == 0.0,
            [] => false,
        };
        if self.any(is_doubtful) { Err(Expected::Open) } else { Ok(self) }
    }

    /// `compute` of the matrix at each place.
    pub fn map<T: Clone>(&self, compute: impl Fn(&Matrix) -> T) -> Vec<T> {
        let values: Vec<T> = self.distinct.matrices.iter().map(compute).collect();
        self.distinct.places.iter().map(|&which| values[which].clone()).collect()
    }

    /// An array with the batch's axes and then `core`, holding `targets`.
    pub fn array(&self, dtype: DType, core: &[usize], targets: Vec<Target>) -> Expected {
        Expected::from_fn(dtype, &[&self.batch, core].concat(), move |at| targets[at].clone())
    }

    /// An array with the batch's axes and then `core`, holding anything.
    pub fn shaped(&self, dtype: DType, core: &[usize]) -> Expected {
        Expected::shaped(dtype, &[&self.batch, core].concat())
    }

    /// `form`, and then `judge` of each matrix with its part of `others` and of each result.
    pub fn judge(
        self,
        form: Expected,
        others: Vec<HostArray>,
        judge: impl Fn(&ErrorLimit, &Matrix, &[&Matrix]) -> Result<(), Mismatch> + 'static,
    ) -> Expected {
        form.and(move |results| {
            let arrays = others.iter().chain(results.iter().copied());
            let parts: Vec<Distinct> = arrays.map(|x| Distinct::new(x, self.batch.len())).collect();
            let mut seen = HashSet::new();
            for (place, &which) in self.distinct.places.iter().enumerate() {
                let key: Vec<usize> = parts.iter().map(|part| part.places[place]).collect();
                if !seen.insert((which, key)) {
                    continue;
                }
                let own: Vec<&Matrix> =
                    parts.iter().map(|part| &part.matrices[part.places[place]]).collect();
                let judged =
                    judge(&ErrorLimit(self.allowance), &self.distinct.matrices[which], &own);
                judged.map_err(|mut mismatch| {
                    if !self.batch.is_empty() {
                        mismatch.message = format!("matrix {place}: {}", mismatch.message);
                    }
                    mismatch
                })?;
            }
            Ok(())
        })
    }
}

/// The relative error allowed in the identities of one matrix.
pub(super) struct ErrorLimit(f64);

impl ErrorLimit {
    /// Fails unless `error` is within the bound, relative to `scale`.
    pub fn check(&self, what: &str, error: f64, scale: f64) -> Result<(), Mismatch> {
        Mismatch::unless_within(what, error, self.0 * scale).map_err(|mismatch| {
            let is_slight = error <= GROSS * scale;
            if is_slight { mismatch } else { Mismatch::standard(mismatch.message) }
        })
    }
}
