//! The discrete Fourier transform, from its definition.

use std::f64::consts::FRAC_PI_2;

use crate::conformance::references::prelude::C64;

/// Up to this length the sums are taken as they are defined. Longer ones of a composite length are
/// first split into interleaved parts.
const DIRECT: usize = 8;

/// Unscaled transforms of one length and direction.
pub(super) struct Dft {
    /// The powers of the root of unity.
    roots: Vec<C64>,
}

impl Dft {
    pub fn new(length: usize, inverse: bool) -> Dft {
        let root = |k: usize| {
            // Whole quarter turns are exact, and leave an angle whose rounding error is small.
            let (quarters, rest) = (4 * k / length, 4 * k % length);
            let z =
                C64::cis(FRAC_PI_2 * rest as f64 / length as f64) * C64::I.powu(quarters as u32);
            if inverse { z } else { z.conj() }
        };
        Dft { roots: (0..length).map(root).collect() }
    }

    pub fn apply(&self, x: &[C64]) -> Vec<C64> {
        let n = x.len();
        let factor = (2..=n.isqrt()).find(|factor| n.is_multiple_of(*factor));
        let Some(factor) = factor.filter(|_| n > DIRECT) else { return self.direct(x) };
        let (mut sums, stride) = (vec![C64::ZERO; n], self.roots.len() / n);
        for first in 0..factor {
            let part = self.apply(&x[first..].iter().step_by(factor).copied().collect::<Vec<_>>());
            let mut power = 0;
            for (sum, value) in sums.iter_mut().zip(part.iter().cycle()) {
                *sum += value * self.roots[power * stride];
                power = wrapped(power + first, n);
            }
        }
        sums
    }

    fn direct(&self, x: &[C64]) -> Vec<C64> {
        let (n, stride) = (x.len(), self.roots.len() / x.len());
        let bin = |k: usize| {
            let (mut total, mut power) = (C64::ZERO, 0);
            // Adding in blocks keeps a long sum's rounding error small.
            for block in x.chunks(32) {
                let mut sum = C64::ZERO;
                for value in block {
                    sum += value * self.roots[power * stride];
                    power = wrapped(power + k, n);
                }
                total += sum;
            }
            total
        };
        (0..n).map(bin).collect()
    }
}

fn wrapped(power: usize, n: usize) -> usize {
    if power >= n { power - n } else { power }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ramp_has_its_known_transform() {
        let ramp = [0.0, 1.0, 2.0, 3.0].map(C64::from);
        let expected = [(6.0, 0.0), (-2.0, 2.0), (-2.0, 0.0), (-2.0, -2.0)];
        assert_eq!(Dft::new(4, false).apply(&ramp), expected.map(|(re, im)| C64::new(re, im)));
    }

    #[test]
    fn splitting_agrees_with_the_definition() {
        for n in [9, 16, 60, 121, 210] {
            let x: Vec<C64> = (0..n).map(|i| C64::cis(f64::from(i * i))).collect();
            let dft = Dft::new(x.len(), true);
            let errors = dft.apply(&x).into_iter().zip(dft.direct(&x)).map(|(a, b)| (a - b).norm());
            assert!(errors.fold(0.0, f64::max) < 1e-13, "{n}");
        }
    }
}
