//! Strategies for element values.

use num_complex::Complex;
use proptest::arbitrary::any;
use proptest::strategy::{NewTree, Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use super::search::draw;
use crate::DType;
use crate::conformance::model::{Kind, Scalar, Traits, landmarks, power_of_two};

/// A population of element values. Each part of a complex number is drawn separately.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Fill {
    /// Everything: limits, signed zeros, subnormals, NaN, infinities and all magnitudes.
    Awkward,
    /// As `Awkward`, without NaN and infinities.
    Finite,
    /// Floats within ±4 that use every bit of precision; integers within ±11.
    Moderate,
    /// Whole numbers from the first to the second, as far as the dtype holds them. They give ties
    /// and exact arithmetic.
    Whole(i64, i64),
    /// Floats uniform between the two; integers truncated from those.
    Uniform(f64, f64),
}

impl Fill {
    /// The strategy for one element.
    pub(crate) fn of(self, dtype: DType) -> Elements {
        Elements { fill: self, dtype }
    }

    fn int(self, dtype: DType, runner: &mut TestRunner) -> i128 {
        let (least, greatest) = dtype.int_range();
        match self {
            Fill::Whole(low, high) => {
                let [low, high] = [low, high].map(|x| i128::from(x).clamp(least, greatest) as i64);
                draw(low..=high, runner).into()
            }
            Fill::Uniform(..) => (self.real(DType::Float64, runner) as i128).clamp(least, greatest),
            Fill::Moderate => Fill::Whole(-11, 11).int(dtype, runner),
            Fill::Awkward | Fill::Finite => match draw(0..4, runner) {
                coin if dtype == DType::Bool => i128::from(coin < 2),
                0 => pick(landmarks(dtype), runner).int(),
                1 => Fill::Moderate.int(dtype, runner),
                2 => (draw(any::<i64>(), runner) >> draw(0..64u32, runner)).into(),
                _ => draw(any::<u64>(), runner).into(),
            },
        }
    }

    fn real(self, dtype: DType, runner: &mut TestRunner) -> f64 {
        let between = |low: i32, high: i32, runner: &mut TestRunner| {
            let size = (1.0 + fraction(runner)) * power_of_two(draw(low..=high, runner));
            pick(&[-size, size], runner)
        };
        let (precision, top) = dtype.format();
        match self {
            Fill::Whole(..) => self.int(DType::Int64, runner) as f64,
            Fill::Uniform(low, high) => low + (high - low) * fraction(runner),
            Fill::Moderate => Fill::Uniform(-4.0, 4.0).real(dtype, runner),
            Fill::Awkward => match draw(0..8, runner) {
                0 | 1 => pick(landmarks(dtype), runner).real(),
                2 => between(2 - top - precision, top, runner),
                3 | 4 => between(-12, 10, runner),
                5 => Fill::Uniform(-1.0, 1.0).real(dtype, runner),
                _ => Fill::Moderate.real(dtype, runner),
            },
            Fill::Finite => loop {
                let x = dtype.round(Fill::Awkward.real(dtype, runner));
                if x.is_finite() {
                    break x;
                }
            },
        }
    }

    fn has(self, part: f64) -> bool {
        match self {
            Fill::Whole(low, high) => (low as f64..=high as f64).contains(&part),
            Fill::Uniform(low, high) => low < part && part < high,
            _ => true,
        }
    }
}

/// Uniform from 0 up to 1. proptest's own strategy for a range of floats is many times slower.
pub(super) fn fraction(runner: &mut TestRunner) -> f64 {
    (draw(any::<u64>(), runner) >> 11) as f64 * power_of_two(-53)
}

pub(super) fn pick<T: Clone>(items: &[T], runner: &mut TestRunner) -> T {
    items[draw(0..items.len(), runner)].clone()
}

/// Draws an element, which shrinks to 0, 1 or a whole number where its fill has those.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Elements {
    fill: Fill,
    dtype: DType,
}

impl Strategy for Elements {
    type Tree = ElementTree;
    type Value = Scalar;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        let Elements { fill, dtype } = *self;
        let mut part = || fill.real(dtype.part(), runner);
        let drawn = match dtype.kind() {
            Kind::Real => Scalar::Real(part()),
            Kind::Complex => Complex::new(part(), part()).into(),
            _ => Scalar::Int(fill.int(dtype, runner)),
        };
        Ok(ElementTree { elements: *self, drawn: drawn.cast(dtype), plainer: None, tried: 0 })
    }
}

pub(crate) struct ElementTree {
    elements: Elements,
    drawn: Scalar,
    plainer: Option<Scalar>,
    tried: usize,
}

impl ElementTree {
    fn try_next(&mut self) -> bool {
        let Elements { fill, dtype } = self.elements;
        let parts = if dtype.kind() == Kind::Complex { 2 } else { 1 };
        let fits = |x: &Scalar| [x.real(), x.complex().im][..parts].iter().all(|&x| fill.has(x));
        let plainer = [0.into(), 1.into(), self.drawn.whole()].map(|x: Scalar| x.cast(dtype));
        let plainer = plainer.into_iter().take_while(|x| !x.same(self.drawn));
        self.plainer = plainer.filter(fits).nth(self.tried);
        self.tried += 1;
        self.plainer.is_some()
    }
}

impl ValueTree for ElementTree {
    type Value = Scalar;

    fn current(&self) -> Scalar {
        self.plainer.unwrap_or(self.drawn)
    }

    fn simplify(&mut self) -> bool {
        self.plainer.is_none() && self.try_next()
    }

    fn complicate(&mut self) -> bool {
        let was_plainer = self.plainer.is_some();
        if was_plainer {
            self.try_next();
        }
        was_plainer
    }
}
