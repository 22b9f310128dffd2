//! Matrices with the structure of real problems, which random dense ones never have.

use ndarray::{Array1, s};

use super::families::{Family, Variants};
use super::matrix::{Matrix, adjoint, norm};
use crate::conformance::references::prelude::*;

type Structure = fn(&Maker) -> Vec<Matrix>;

/// Each is a check of its own.
const STRUCTURES: [(&str, Structure); 11] = [
    ("repeated-values", repeated),
    ("clustered-values", clustered),
    ("defective", defective),
    ("low-rank", low_rank),
    ("graded", graded),
    ("badly-scaled", badly_scaled),
    ("zeros-and-ones", zeros_and_ones),
    ("markov", markov),
    ("permutations", permutations),
    ("blocks", blocks),
    ("bands", bands),
];

// Libraries change their method at certain orders, so these come in pairs around such places.
const SMALL_ORDERS: [usize; 4] = [3, 4, 8, 9];
const MEDIUM_ORDERS: [usize; 6] = [16, 17, 24, 25, 48, 49];
const LARGE_ORDERS: [usize; 4] = [74, 75, 127, 130];
const LARGEST_ORDERS: [usize; 2] = [255, 262];

impl Family {
    pub fn with_structures(self, definition: Definition, variants: Variants) -> Definition {
        STRUCTURES.into_iter().fold(definition, |definition, (name, structure)| {
            definition.cases(name, move |g| {
                let orders = MEDIUM_ORDERS.iter().filter(|_| g.dtype.is_standard());
                let orders: Vec<usize> = SMALL_ORDERS.iter().chain(orders).copied().collect();
                for n in orders {
                    let mut matrices = self.made(structure, n, g);
                    if n > 25 {
                        matrices = vec![g.pick(&matrices)];
                    }
                    for a in matrices {
                        let a = self.trimmed(a, g);
                        push(g, &a, variants);
                    }
                }
            })
        })
    }

    /// Their references are slow, so the default dtype has every matrix and the others a share.
    pub fn with_large_structures(self, definition: Definition, variants: Variants) -> Definition {
        definition.cases("large-structures", move |g| {
            if g.dtype == g.profile.default_real {
                for a in STRUCTURES.map(|(_, structure)| self.made(structure, 130, g)).concat() {
                    push(g, &a, variants);
                }
                for (structure, n) in [markov, zeros_and_ones].into_iter().zip(LARGEST_ORDERS) {
                    push(g, &self.made(structure, n, g)[0], variants);
                }
            } else if g.dtype.is_standard() {
                let orders = LARGE_ORDERS.into_iter().cycle().skip(g.draw(0..4usize));
                for ((_, structure), n) in STRUCTURES.into_iter().zip(orders) {
                    let a = self.trimmed(g.pick(&self.made(structure, n, g)), g);
                    push(g, &a, variants);
                }
            }
        })
    }

    /// The matrices of a structure, made members of the family.
    fn made(self, structure: Structure, n: usize, g: &Cases) -> Vec<Matrix> {
        let admit = |mut a: Matrix| {
            if self == Family::PositiveDefinite {
                let size = norm(&a).max(1.0);
                a = a.dot(&adjoint(&a)) / (size * size);
                a.diag_mut().mapv_inplace(|z| if z.re == 0.0 { C64::ONE } else { z * 1.25 });
            }
            let is_hermitian = matches!(self, Family::Hermitian | Family::PositiveDefinite);
            if is_hermitian { (adjoint(&a) + a) / 2.0 } else { a }
        };
        structure(&Maker { n, g }).into_iter().map(admit).collect()
    }

    /// Square, a little tall, or very wide, if the family allows.
    fn trimmed(self, a: Matrix, g: &Cases) -> Matrix {
        let n = a.nrows();
        let shapes = [(n, n), (n, 2 * n / 3), (n / 3 + 1, n)];
        let (rows, columns) = if self == Family::Rectangular { g.pick(&shapes) } else { (n, n) };
        a.slice(s![..rows, ..columns]).to_owned()
    }
}

fn push(g: &mut Cases, a: &Matrix, variants: Variants) {
    let calls = variants(g.call().arg(HostArray::from_ndarray(g.dtype, a)), g);
    g.push(g.pick(&calls));
}

/// Makes square matrices of one order, for one dtype.
struct Maker<'a> {
    n: usize,
    g: &'a Cases,
}

impl Maker<'_> {
    fn pattern<T: Into<f64>>(&self, element: impl Fn(usize, usize) -> T) -> Matrix {
        Matrix::from_shape_fn((self.n, self.n), |(i, j)| element(i, j).into().into())
    }

    fn diagonal<T: Into<f64>>(&self, value: impl Fn(usize) -> T) -> Matrix {
        self.pattern(|i, j| if i == j { value(i).into() } else { 0.0 })
    }

    /// Its parts are below 1.
    fn number(&self) -> C64 {
        let [re, im] = [(); 2].map(|()| 2.0 * self.g.fraction() - 1.0);
        C64::new(re, if self.g.dtype.kind() == Kind::Complex { im } else { 0.0 })
    }

    /// Random numbers, each times the weight of its place.
    fn random<T: Into<f64>>(&self, weight: impl Fn(usize, usize) -> T) -> Matrix {
        self.pattern(weight).mapv(|weight| weight * self.number())
    }

    /// A dense matrix with the same eigenvalues and singular values.
    fn disguised(&self, mut a: Matrix) -> Matrix {
        for _ in 0..3 {
            let normal = Matrix::from_shape_fn((self.n, 1), |_| self.number());
            let dual = adjoint(&normal) * (2.0 / norm(&normal).powi(2));
            a -= &(&normal * &dual.dot(&a));
            a -= &(&a.dot(&normal) * &dual);
        }
        a
    }

    fn shuffle(&self) -> Vec<usize> {
        self.g.draw(Just(Vec::from_iter(0..self.n)).prop_shuffle())
    }

    fn renumbered(&self, a: Matrix) -> Matrix {
        let order = self.shuffle();
        Matrix::from_shape_fn(a.dim(), |(i, j)| a[[order[i], order[j]]])
    }

    /// Falls from 1 to the dtype's epsilon to this `power`.
    fn grade(&self, place: usize, power: f64) -> f64 {
        self.g.dtype.eps().powf(power * place as f64 / (self.n - 1) as f64)
    }

    fn graph(&self, edges_of_a_node: f64) -> Matrix {
        self.pattern(|_, _| self.g.fraction() * (self.n as f64) < edges_of_a_node)
    }
}

fn repeated(m: &Maker) -> Vec<Matrix> {
    let quarter_turns = m.pattern(|i, j| if i ^ 1 == j { i as f64 - j as f64 } else { 0.0 });
    let spectra = [m.diagonal(|i| 2 * i < m.n), m.diagonal(|i| [2, -1, 1][i % 3]), quarter_turns];
    spectra.map(|a| m.disguised(a)).into()
}

fn clustered(m: &Maker) -> Vec<Matrix> {
    let eps = m.g.dtype.eps();
    let wilkinson = m.pattern(|i, j| match i.abs_diff(j) {
        0 => (i % 21).abs_diff(10) as f64,
        1 if i.max(j) % 21 == 0 => eps.sqrt(),
        distance => f64::from(distance == 1),
    });
    let clusters = m.diagonal(|i| (1 + i % 2) as f64 + eps * i as f64);
    vec![m.disguised(clusters), wilkinson]
}

fn defective(m: &Maker) -> Vec<Matrix> {
    // Whole numbers, in a block whose square is exactly zero.
    let halves = m.pattern(|i, j| f64::from(i / 2 <= j / 2) * [1.0, -1.0][(i + j / 2 + 1) % 2]);
    let short_chains = m.pattern(|i, j| i == j && i / 3 % 2 == 1 || i + 1 == j && j % 3 > 0);
    vec![m.pattern(|i, j| i == j || i == j + 1), m.disguised(short_chains), halves]
}

fn low_rank(m: &Maker) -> Vec<Matrix> {
    let rows = m.random(|_, _| 1);
    let copies = Matrix::from_shape_fn(rows.dim(), |(i, j)| rows[[i / 3, j]]);
    vec![m.random(|_, j| j < 2).dot(&m.random(|_, _| 1)), copies]
}

fn graded(m: &Maker) -> Vec<Matrix> {
    vec![
        m.random(|_, j| m.grade(j, 0.75)),
        m.random(|i, _| m.grade(m.n - 1 - i, 0.4)),
        m.random(|i, j| m.grade(i, 1.0) * m.grade(j, 1.0)),
        m.disguised(m.diagonal(|i| m.grade(i, 0.5))),
    ]
}

/// Each is similar, by a diagonal, to a matrix whose elements are near 1.
fn badly_scaled(m: &Maker) -> Vec<Matrix> {
    let mut matrices = vec![m.renumbered(m.random(|i, j| m.grade(i, 1.0) / m.grade(j, 1.0)))];
    if m.n < 10 {
        let coefficients = m.random(|i, j| f64::from(i == 0) / m.grade(j + 1, 0.75));
        matrices.push(coefficients + m.pattern(|i, j| i == j + 1));
    }
    matrices
}

fn zeros_and_ones(m: &Maker) -> Vec<Matrix> {
    let partner = |i: usize| i * 7 % m.n / 2;
    let edges = m.graph(1.0);
    let undirected = m.pattern(|i, j| edges[[i, j]].re + edges[[j, i]].re > 0.0);
    vec![m.pattern(|i, j| partner(i) == partner(j)), m.graph(1.5), m.graph(3.0), undirected]
}

fn markov(m: &Maker) -> Vec<Matrix> {
    let chain = |mut edges: Matrix| {
        // A state that leads nowhere stays as it is.
        let totals: Array1<C64> = edges.sum_axis(Axis(1));
        edges.diag_mut().zip_mut_with(&totals, |stay, total| *stay += f64::from(total.re == 0.0));
        &edges / &edges.sum_axis(Axis(1)).insert_axis(Axis(1))
    };
    vec![chain(m.graph(1.0)), chain(m.pattern(|i, j| i.abs_diff(j) == 1))]
}

fn permutations(m: &Maker) -> Vec<Matrix> {
    let order = m.shuffle();
    let signed =
        m.random(|i, j| order[i] == j).mapv(|z| if z == C64::ZERO { z } else { z / z.norm() });
    vec![m.pattern(|i, j| (i + 1) % m.n == j), signed]
}

fn blocks(m: &Maker) -> Vec<Matrix> {
    let block = m.random(|_, _| 1);
    let copies = |(i, j): (usize, usize)| block[[i % 3, j % 3]] * f64::from(i / 3 == j / 3);
    let triangle = m.random(|i, j| 3 * i / m.n <= 3 * j / m.n);
    vec![m.renumbered(Matrix::from_shape_fn(block.dim(), copies)), triangle]
}

fn bands(m: &Maker) -> Vec<Matrix> {
    let second_difference = m.pattern(|i, j| [2, -1, 0][i.abs_diff(j).min(2)]);
    let bidiagonal = m.pattern(|i, j| i == j && i % 3 > 0 || i + 1 == j);
    vec![m.random(|i, j| i <= j + 2 && j <= i + 3), second_difference, bidiagonal]
}
