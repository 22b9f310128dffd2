//! Matrices with a chosen spectrum, and the cases that every function of a stack shares.

use proptest::collection::vec;
use proptest::sample::select;

use super::matrix::{Matrix, adjoint, orthonormalised};
use crate::conformance::references::prelude::*;

/// A long stack has a pool of this many matrices, which keeps its reference cheap.
const DISTINCT: usize = 7;

/// The matrices that a function accepts.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Family {
    Rectangular,
    Square,
    Hermitian,
    PositiveDefinite,
}

/// Completes a call that has its stack: one call for each choice of the other arguments.
pub(super) type Variants = fn(Call, &Cases) -> Vec<Call>;

pub(super) fn no_variants(call: Call, _: &Cases) -> Vec<Call> {
    vec![call]
}

impl Family {
    /// A dense matrix with these singular values.
    pub fn matrix(self, g: &Cases, shape: [usize; 2], values: &[f64]) -> Matrix {
        let unitary = |rows| {
            let element = |_| g.draw(Fill::Moderate.of(g.dtype)).complex();
            orthonormalised(&Matrix::from_shape_fn((rows, values.len()), element))
        };
        let signs: &[f64] = if self == Family::Hermitian { &[1.0, -1.0] } else { &[1.0] };
        let values: ndarray::Array1<C64> =
            values.iter().map(|value| C64::from(value * g.pick(signs))).collect();
        let left = unitary(shape[0]);
        if matches!(self, Family::Rectangular | Family::Square) {
            return (left * values).dot(&adjoint(&unitary(shape[1])));
        }
        let a = (&left * &values).dot(&adjoint(&left));
        (adjoint(&a) + a) / 2.0
    }

    /// Matrices with a condition number of at most 2, so that bounds are tight.
    pub fn stack(self, g: &Cases, shape: &[usize]) -> HostArray {
        let [batch @ .., rows, columns] = shape else { panic!("a stack has two axes") };
        let matrix = |_| {
            let values: Vec<f64> =
                (0..*rows.min(columns)).map(|_| 0.7 + 0.7 * g.fraction()).collect();
            self.matrix(g, [*rows, *columns], &values)
        };
        let count = batch.iter().product::<usize>().min(DISTINCT);
        HostArray::new(g.dtype, &[count, *rows, *columns], (0..count).flat_map(matrix))
            .spread(shape)
    }

    /// `square`, and for a family that has them `rectangular` too.
    fn shapes(self, square: &[&[usize]], rectangular: &[&[usize]]) -> Vec<Vec<usize>> {
        let rectangular = rectangular.iter().filter(|_| self == Family::Rectangular);
        square.iter().chain(rectangular).map(|shape| shape.to_vec()).collect()
    }

    /// Adds the checks that every function of such stacks gets.
    pub fn checks(self, definition: Definition, variants: Variants) -> Definition {
        let calls = move |g: &Cases, x: HostArray| variants(g.call().arg(x), g);
        let each = move |g: &mut Cases, shapes: Vec<Vec<usize>>, layouts: &[Layout]| {
            for shape in shapes {
                for call in calls(g, self.stack(g, &shape)) {
                    g.push_in(layouts, &call);
                }
            }
        };
        let plain = &[Layout::Contiguous];
        let definition = definition
            .cases("shapes", move |g| {
                let square: &[&[usize]] =
                    &[&[1, 1], &[2, 2], &[3, 3], &[3, 3, 3], &[2, 1, 3, 4, 4]];
                each(g, self.shapes(square, &[&[3, 2], &[2, 3], &[1, 4], &[2, 5, 1]]), plain);
                for shape in [&[3][..], &[2, 3]] {
                    g.push(calls(g, g.array(shape, Fill::Moderate)).remove(0));
                }
            })
            .cases("empty", move |g| {
                let square: &[&[usize]] = &[&[0, 3, 3], &[0, 0], &[2, 0, 0]];
                each(g, self.shapes(square, &[&[0, 3], &[3, 0]]), plain);
            })
            .cases("layouts", move |g| {
                each(g, self.shapes(&[&[4, 4], &[2, 3, 3]], &[&[2, 4, 3]]), &Layout::ALL[1..]);
            })
            .cases("structure", move |g| {
                let matrices = self.structured(g).into_iter();
                let arrays: Vec<_> =
                    matrices.map(|a| HostArray::from_ndarray(g.dtype, &a)).collect();
                for x in arrays {
                    g.extend(calls(g, x));
                }
            })
            .cases("sizes", move |g| {
                let square: &[&[usize]] = &[&[5, 5], &[9, 9], &[17, 17], &[33, 33], &[67, 3, 3]];
                each(g, self.shapes(square, &[&[35, 18], &[18, 35]]), plain);
            })
            .cases("large-matrices", move |g| {
                let order = if g.dtype == g.profile.default_real { 263 } else { 137 };
                for shape in self.shapes(&[&[order, order]], &[&[259, 5], &[5, 259]]) {
                    g.push(calls(g, self.stack(g, &shape)).remove(0));
                }
            })
            .cases("long-stacks", move |g| {
                // The longest stack is slow to factorise, so one dtype has it.
                let count = if g.dtype == g.profile.default_real { LARGE / 16 } else { 1031 };
                g.push(calls(g, self.stack(g, &[count, 4, 4])).remove(0));
            })
            .drawn(move |cx| self.strategy(cx, variants));
        self.with_structures(definition, variants)
    }

    /// Those checks and more, for a function whose method libraries change for large matrices.
    pub fn checks_at_scale(self, definition: Definition, variants: Variants) -> Definition {
        self.with_large_structures(self.checks(definition, variants), variants)
    }

    /// Matrices that need pivoting, have repeated or zero values, or are badly scaled. A reference
    /// leaves open those that its function does not accept.
    fn structured(self, g: &Cases) -> Vec<Matrix> {
        let pattern = |element: fn(usize, usize) -> f64| {
            Matrix::from_shape_fn((4, 4), |(i, j)| element(i, j).into())
        };
        let with = |values: &[f64]| self.matrix(g, [4, 4], values);
        let mut matrices = vec![
            pattern(|i, j| f64::from(i == j)),
            pattern(|i, j| f64::from(i + j == 3)),
            pattern(|i, j| f64::from((i + 1) % 4 == j)),
            pattern(|i, j| f64::from(i == j) * [2.0, 0.5, 3.0, 1.0][i]),
            pattern(|i, j| f64::from(i <= j)),
            pattern(|i, j| f64::from(i >= j) * (1 + j) as f64),
            pattern(|i, j| if i == j { 1e-6 } else { 1.0 }),
            pattern(|i, j| f64::from(i == j && i != 2)),
            pattern(|_, _| 1.0),
            pattern(|_, _| 0.0),
            pattern(|i, j| if i == j { f64::NAN } else { 1.0 }),
            pattern(|i, j| if i + j == 3 { f64::INFINITY } else { 1.0 }),
            with(&[2.0, 2.0, 1.0, 1.0]),
        ];
        if g.dtype.is_standard() {
            matrices.push(with(&[0.0, 0.2, 0.4, 0.6].map(|power| g.dtype.eps().powf(power))));
            matrices.extend([1e-3, 1e3].map(|scale| with(&[1.0, 1.2, 1.5, 0.8]) * scale));
        }
        matrices
    }

    fn strategy(self, cx: &Context, variants: Variants) -> impl Strategy<Value = Call> + use<> {
        let cx = cx.clone();
        let parts = (vec(1..4usize, 0..3), 1..8usize, 1..8usize, select(&Layout::ALL[..]));
        parts.prop_perturb(move |(mut shape, rows, columns, layout), generator| {
            shape.extend([rows, if self == Family::Rectangular { columns } else { rows }]);
            let g = Cases::new(&cx, generator);
            g.pick(&variants(g.call().arg(self.stack(&g, &shape).laid_out(layout)), &g))
        })
    }
}
