//! Hand-written gradients against central differences.

use std::cell::RefCell;
use std::fmt::Debug;

use super::arrays::{Arrays, Flat};
use super::check::Check;
use super::tolerance::{Assessment, Tolerance, fail};
use crate::Result;
use crate::conformance::model::{HostArray, Kind, Traits};
use crate::conformance::runner::cases::array_with;
use crate::conformance::runner::expect::Target;
use crate::conformance::runner::fill::Fill;
use crate::conformance::runner::search::{draw, fixed_generator, runner};

/// A larger input is probed at this many seeded positions.
const PROBES: usize = 32;

impl<I: Arrays + Debug, O: Arrays> Check<'_, I, O> {
    /// Checks a hand-written gradient against central differences.
    ///
    /// `chosen` are the places of real floating inputs among all the [`Arrays`] of the input.
    /// `gradient` gets the inputs and a weight for each element of the outputs, and returns the
    /// gradient of the weighted sum of the outputs for each chosen input. The rounding error of the
    /// differences is allowed on top of `tolerance`. Draw inputs at which the function is smooth.
    ///
    /// # Panics
    ///
    /// If a derivative, dtype or shape differs, a difference is not finite, either closure returns
    /// an error, or no input is chosen.
    ///
    /// ```
    /// # use xparray::conformance::kit::{self, Check, Fill, Tolerance, proptest::prelude::*};
    /// let close = Tolerance::Close { absolute: 1e-8, relative: 1e-6 };
    /// Check::new(kit::arrays::<f64>(Just([2, 3]), Fill::Moderate), |x| xparray::sin(x))
    ///     .gradient(&[0], close, |x, weights| Ok(xparray::cos(x)? * weights));
    /// ```
    #[track_caller]
    pub fn gradient<G: Arrays>(
        &self,
        chosen: &[usize],
        tolerance: Tolerance,
        gradient: impl Fn(&I, &O) -> Result<G>,
    ) {
        assert!(!chosen.is_empty(), "the gradient check failed: no input is chosen");
        self.run("gradient", |input| {
            let (flat, runner) = (Flat::of(input)?, RefCell::new(runner(fixed_generator())));
            let weight = |dtype| draw(Fill::Uniform(0.5, 2.0).of(dtype), &mut runner.borrow_mut());
            let weigh = |x: &HostArray| array_with(x.dtype(), x.shape(), || weight(x.dtype()));
            let weights = self.evaluate(input)?.map(weigh);
            let claimed = Flat::of(&gradient(input, &weights.build()?)?)?.arrays;
            if claimed.len() != chosen.len() {
                return fail(format!("expected {} gradients, got {}", chosen.len(), claimed.len()));
            }
            chosen.iter().zip(&claimed).try_for_each(|(&place, claimed)| {
                self.compare_gradient(&flat, &weights, place, claimed, tolerance)
            })
        });
    }

    fn compare_gradient(
        &self,
        inputs: &Flat,
        weights: &Flat,
        place: usize,
        claimed: &HostArray,
        tolerance: Tolerance,
    ) -> Assessment {
        let Some(x) = inputs.arrays.get(place).filter(|x| x.dtype().kind() == Kind::Real) else {
            return fail(format!("input {place} is not a real floating array"));
        };
        if (claimed.dtype(), claimed.shape()) != (x.dtype(), x.shape()) {
            return fail(format!("input {place} is {x}, but its gradient is {claimed}"));
        }
        let mut runner = runner(fixed_generator());
        for probe in 0..x.size().min(PROBES) {
            let position = if x.size() > PROBES { draw(0..x.size(), &mut runner) } else { probe };
            let (slope, noise) = self.central_difference(inputs, weights, place, position)?;
            let allowed = match tolerance.target(slope.into()) {
                Target::Near(_, distance) => distance,
                Target::Ulps(_, ulps) => ulps * x.dtype().ulp(slope),
                _ => 0.0,
            };
            let claimed = claimed.get(position).real();
            if !slope.is_finite() || !(..=allowed + noise).contains(&(claimed - slope).abs()) {
                return fail(format!(
                    "input {place}, element {position}: the gradient is {claimed}, but central \
                     differences give {slope} ± {noise:.1e}"
                ));
            }
        }
        Ok(())
    }

    /// The slope of the weighted outputs along one element, and a bound on its rounding error.
    fn central_difference(
        &self,
        inputs: &Flat,
        weights: &Flat,
        place: usize,
        position: usize,
    ) -> Result<(f64, f64)> {
        let x = &inputs.arrays[place];
        let centre = x.get(position).real();
        // This step balances the errors of truncation and of rounding.
        let step = x.dtype().eps().cbrt() * centre.abs().max(1.0);
        let [low, high] = [centre - step, centre + step].map(|end| x.dtype().round(end));
        let outputs_at = |end: f64| {
            let mut moved = inputs.clone();
            moved.arrays[place] = x.with(position, end);
            self.evaluate(&moved.build()?)
        };
        let (below, above) = (outputs_at(low)?.arrays, outputs_at(high)?.arrays);
        let (mut rise, mut noise) = (0.0, 0.0);
        for ((weights, below), above) in weights.arrays.iter().zip(&below).zip(&above) {
            let elements = weights.iter().zip(below.iter()).zip(above.iter());
            for ((weight, below), above) in elements.filter(|((_, a), b)| !a.same(*b)) {
                let (weight, below, above) = (weight.complex(), below.complex(), above.complex());
                rise += (weight.conj() * (above - below)).re;
                noise +=
                    4.0 * weights.dtype().eps() * weight.norm() * below.norm().max(above.norm());
            }
        }
        Ok((rise / (high - low), noise / (high - low)))
    }
}
