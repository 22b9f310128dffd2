//! Seeded element values, and the sizes that expose faults.

use std::cell::Cell;
use std::sync::LazyLock;

use num_complex::Complex;

use crate::DType;
use crate::conformance::model::dtypes::{Kind, Traits, power_of_two};
use crate::conformance::model::host::{PERIOD, SMALL};
use crate::conformance::model::{HostArray, Scalar};

/// Lengths on both sides of every vector width and unrolling, and of small blocks.
pub(crate) const TAILS: [usize; 24] = [
    1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 129, 255, 257, 1025, 4099,
];

/// A length past the thresholds at which libraries switch to threads or blocks. It is a prime,
/// so it leaves a tail everywhere.
pub(crate) const LARGE: usize = 530_017;

/// SplitMix64. The suite has its own generator so that a seed means the same in every release.
#[derive(Clone, Debug)]
pub(crate) struct Rng(Cell<u64>);

impl Rng {
    pub fn new(seed: u64) -> Rng {
        Rng(Cell::new(seed))
    }

    /// A generator of its own for each list of labels.
    pub fn labelled(seed: u64, labels: &[&str]) -> Rng {
        let bytes = labels.iter().flat_map(|label| label.bytes().chain([0]));
        Rng::new(bytes.fold(seed, |state, byte| Rng::new(state ^ u64::from(byte)).bits()))
    }

    pub fn bits(&self) -> u64 {
        self.0.set(self.0.get().wrapping_add(0x9e37_79b9_7f4a_7c15));
        let z = self.0.get();
        let z = (z ^ z >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ z >> 31
    }

    pub fn below(&self, limit: usize) -> usize {
        (self.bits() % limit as u64) as usize
    }

    /// Uniform from 0 up to 1.
    pub fn unit(&self) -> f64 {
        (self.bits() >> 11) as f64 * power_of_two(-53)
    }

    pub fn pick<T: Clone>(&self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }
}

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
    pub(crate) fn array(self, dtype: DType, shape: &[usize], rng: &Rng) -> HostArray {
        let size = shape.iter().product();
        let distinct = if size > SMALL { PERIOD } else { size };
        HostArray::vector(dtype, (0..distinct).map(|_| self.value(dtype, rng))).cycled(shape)
    }

    pub(crate) fn value(self, dtype: DType, rng: &Rng) -> Scalar {
        let value = match dtype.kind() {
            Kind::Real => Scalar::Real(self.real(dtype, rng)),
            Kind::Complex => {
                Complex::new(self.real(dtype.part(), rng), self.real(dtype.part(), rng)).into()
            }
            _ => Scalar::Int(self.int(dtype, rng)),
        };
        value.cast(dtype)
    }

    fn int(self, dtype: DType, rng: &Rng) -> i128 {
        let (least, greatest) = dtype.int_range();
        match self {
            Fill::Whole(low, high) => {
                let [low, high] = [low, high].map(|x| i128::from(x).clamp(least, greatest));
                low + i128::from(rng.bits()) % (high - low + 1)
            }
            Fill::Uniform(..) => (self.real(DType::Float64, rng) as i128).clamp(least, greatest),
            Fill::Moderate => Fill::Whole(-11, 11).int(dtype, rng),
            Fill::Awkward | Fill::Finite => match rng.below(4) {
                _ if dtype == DType::Bool => rng.below(2) as i128,
                0 => rng.pick(landmarks(dtype)).int(),
                1 => Fill::Moderate.int(dtype, rng),
                2 => (rng.bits() as i64 >> rng.below(64)).into(),
                _ => rng.bits().into(),
            },
        }
    }

    fn real(self, dtype: DType, rng: &Rng) -> f64 {
        let between = |low: i32, high: i32| {
            let exponent = low + rng.below((high - low + 1) as usize) as i32;
            rng.pick(&[-1.0, 1.0]) * (1.0 + rng.unit()) * power_of_two(exponent)
        };
        let (precision, top) = dtype.format();
        match self {
            Fill::Whole(..) => self.int(DType::Int64, rng) as f64,
            Fill::Uniform(low, high) => low + (high - low) * rng.unit(),
            Fill::Moderate => Fill::Uniform(-4.0, 4.0).real(dtype, rng),
            Fill::Awkward => match rng.below(8) {
                0 | 1 => rng.pick(landmarks(dtype)).real(),
                2 => between(2 - top - precision, top),
                3 | 4 => between(-12, 10),
                5 => Fill::Uniform(-1.0, 1.0).real(dtype, rng),
                _ => Fill::Moderate.real(dtype, rng),
            },
            Fill::Finite => loop {
                let x = dtype.round(Fill::Awkward.real(dtype, rng));
                if x.is_finite() {
                    break x;
                }
            },
        }
    }
}

/// The values of a dtype at which implementations go wrong.
pub(crate) fn landmarks(dtype: DType) -> &'static [Scalar] {
    static ALL: LazyLock<Vec<Vec<Scalar>>> =
        LazyLock::new(|| DType::ALL.iter().map(|&dtype| list_landmarks(dtype)).collect());
    &ALL[DType::ALL.iter().position(|&other| other == dtype).expect("a listed dtype")]
}

fn list_landmarks(dtype: DType) -> Vec<Scalar> {
    let signed = |sizes: &[f64]| sizes.iter().flat_map(|&x| [x, -x]).collect::<Vec<_>>();
    let (inf, nan, eps) = (f64::INFINITY, f64::NAN, dtype.eps());
    let values: Vec<Scalar> = match dtype.kind() {
        Kind::Real => {
            let plain = [0.0, 1.0, inf, nan, 0.5, 1.5, 2.0, 2.5, 3.0, 0.1];
            let near = [1.0 + eps, 1.0 - eps / 2.0, 0.5 - eps / 4.0, eps, 1.0 / eps + 1.0];
            let limits = [dtype.largest(), dtype.smallest_normal(), dtype.smallest_subnormal()];
            signed(&[&plain[..], &near, &limits].concat()).into_iter().map(Scalar::Real).collect()
        }
        Kind::Complex => {
            let mut parts = signed(&[0.0, 0.5, 1.0, 2.0, inf]);
            parts.push(nan);
            let row = |&re: &f64| parts.iter().map(move |&im| Complex::new(re, im).into());
            parts.iter().flat_map(row).collect()
        }
        _ => {
            let (least, greatest) = dtype.int_range();
            let width = 8 * dtype.size() as i128;
            let small = [0, 1, -1, 2, -2, 3, 7, -7, width - 1, width];
            let limits = [least, least + 1, greatest / 2 + 1, greatest - 1, greatest];
            // Each is the first that a narrower integer or a float cannot hold.
            let wide = [8, 16, 24, 31, 32, 53].map(|bits| (1 << bits) + 1);
            let all = small.into_iter().chain(limits).chain(wide).chain([-wide[4], -wide[5]]);
            let mut all: Vec<i128> = all.filter(|x| (least..=greatest).contains(x)).collect();
            all.sort_by_key(|&x| (x.abs(), x < 0));
            all.dedup();
            all.into_iter().map(Scalar::Int).collect()
        }
    };
    values.into_iter().map(|value| value.cast(dtype)).collect()
}
