//! Operands on the host: special values, the range of every tier, and random bit patterns.

use std::f64::consts::{FRAC_PI_2, LN_2, PI};

use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};
use xparray::class::Class;
use xparray::{self as xp, Array, Complex, DType, DynArray, Element, bf16, f16};

pub fn array<T: Element>(values: impl IntoIterator<Item = T>) -> DynArray {
    let values = Vec::from_iter(values);
    Array::from_vec(values.len(), values).unwrap().into_dyn()
}

fn cast(x: &DynArray, dtype: DType) -> DynArray {
    xp::astype(x, dtype, ..).unwrap()
}

/// Three operands of one length: all pairs of special values, and `count` drawn ones.
pub fn operands(dtype: DType, count: usize) -> [DynArray; 3] {
    let random = &mut SmallRng::seed_from_u64(dtype as u64);
    let wide = match dtype {
        DType::Bool => [0, 1, 2].map(|bit| array((0..8).map(|i| i >> bit & 1))),
        DType::Float16 => halves(random).map(|x| array(x.into_iter().map(f16::from_bits))),
        DType::BFloat16 => halves(random).map(|x| array(x.into_iter().map(bf16::from_bits))),
        DType::Float32 => with_third(SINGLE.reals(random, count)),
        DType::Float64 => with_third(DOUBLE.reals(random, count)),
        DType::Complex64 => with_third(SINGLE.complexes(random, count)),
        DType::Complex128 => with_third(DOUBLE.complexes(random, count)),
        _ => with_third(integers(random, 8 * dtype.size() as u32, count)),
    };
    wide.map(|x| cast(&x, dtype))
}

/// The first of the [`operands`], and numbers beside the limits and the ties of every other dtype.
pub fn to_cast(dtype: DType, count: usize) -> DynArray {
    let [usual, ..] = operands(dtype, count);
    let tie = |bits: i32| 1.0 + 2f64.powi(-bits);
    let significands =
        [1.0, 1.5, tie(8), tie(11), tie(24), 2.0 - 2f64.powi(-8), 2.0 - 2f64.powi(-11)];
    let marks = (-151..=128).flat_map(|n| significands.map(|x| x * 2f64.powi(n)));
    let marks = marks.flat_map(|x| [x, -x]);
    let others = if Class::Integer.contains(dtype) {
        let whole = marks.filter(|x| (1.0..2f64.powi(64)).contains(&x.abs())).map(|x| x as i128);
        array(whole.flat_map(|x| [x - 1, x, x + 1]).map(|x| x as i64))
    } else {
        let below = |x: f64| f64::from((x as f32).next_down());
        array(marks.flat_map(|x| [x - 0.5, below(x), x.next_down(), x, x.next_up()]))
    };
    xp::concat(&[usual, cast(&others, dtype)], 0).unwrap()
}

fn with_third<T: Element>(pairs: Vec<[T; 2]>) -> [DynArray; 3] {
    let third = (0..pairs.len()).map(|i| pairs[i * 7 % pairs.len()][1]);
    [array(pairs.iter().map(|x| x[0])), array(pairs.iter().map(|x| x[1])), array(third)]
}

fn all_pairs<T: Copy>(values: &[T]) -> Vec<[T; 2]> {
    values.iter().flat_map(|&a| values.iter().map(move |&b| [a, b])).collect()
}

/// Every pattern, beside itself, its negative, a neighbour or any other.
fn halves(random: &mut SmallRng) -> [Vec<u16>; 3] {
    let zeros = all_pairs(&[0, 0x8000]);
    let mut beside = |x: u16| match random.random_range(0..8) {
        0 => x,
        1 => x ^ 0x8000,
        2 | 3 => x.wrapping_add_signed(random.random_range(-3000..3000)),
        _ => random.random(),
    };
    let all = (0..=u16::MAX).map(|x| [x, beside(x), beside(x)]);
    let all = Vec::from_iter(all.chain(zeros.iter().map(|&[a, b]| [a, b, b])));
    [0, 1, 2].map(|place| all.iter().map(|x| x[place]).collect())
}

fn integers(random: &mut SmallRng, bits: u32, count: usize) -> Vec<[i64; 2]> {
    let marks = [0, 2, 7, bits.into(), 1 << (bits / 2), 1 << (bits - 2), 1 << (bits - 1)];
    let near = marks.into_iter().flat_map(|x: i64| [-1, 0, 1].map(|step| x.wrapping_add(step)));
    let edges = Vec::from_iter(near.flat_map(|x| [x, x.wrapping_neg()]));
    let mut draw = || random.random::<i64>() >> random.random_range(64 - bits..64);
    all_pairs(&edges).into_iter().chain((0..count).map(|_| [draw(), draw()])).collect()
}

struct Format {
    least: f64,
    most: f64,
    epsilon: f64,
    from_bits: fn(u64) -> f64,
    round: fn(f64) -> f64,
}

const SINGLE: Format = Format {
    least: f32::MIN_POSITIVE as f64,
    most: f32::MAX as f64,
    epsilon: f32::EPSILON as f64,
    from_bits: |bits| f32::from_bits(bits as u32).into(),
    round: |x| (x as f32).into(),
};

const DOUBLE: Format = Format {
    least: f64::MIN_POSITIVE,
    most: f64::MAX,
    epsilon: f64::EPSILON,
    from_bits: f64::from_bits,
    round: |x| x,
};

impl Format {
    fn edges(&self) -> Vec<f64> {
        let &Format { least, most, epsilon, .. } = self;
        let ends = [0.0, least * epsilon, least, most, f64::INFINITY, f64::NAN];
        let logs = [(least * epsilon).ln(), least.ln(), most.ln(), most.ln() + LN_2];
        let others = [0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 23.0, 131_072.0, 1e12, 1.0 / epsilon];
        let all = ends.into_iter().chain(logs).chain(others).chain([least.sqrt(), most.sqrt()]);
        all.flat_map(|x| [x, -x]).collect()
    }

    fn real(&self, random: &mut SmallRng) -> f64 {
        let (unit, share) = (random.random_range(-1.0..1.0), random.random::<f64>());
        (self.round)(match random.random_range(0..10) {
            0 | 1 => (self.from_bits)(random.random()),
            2 => unit,
            3 => unit * 30.0,
            4 => unit * 2.2 * self.most.ln(),
            5 => unit * (share * 128.0 - 64.0).exp2(),
            6 => unit.signum() + unit * self.epsilon.powf(share),
            7 => unit * self.least * self.epsilon.powf(share),
            8 => (unit * (share * 42.0).exp2()).round() * FRAC_PI_2,
            _ => (unit * 20.0).round() / 2.0,
        })
    }

    fn reals(&self, random: &mut SmallRng, count: usize) -> Vec<[f64; 2]> {
        let drawn = (0..count).map(|i| {
            let (a, b) = (self.real(random), self.real(random));
            let (unit, share) = (random.random_range(-1.0..1.0f64), random.random::<f64>());
            // The logarithms of two probabilities whose sum is 1, or nearly.
            let complements = |reach: f64, slip: f64| {
                let small = (self.round)(reach * share);
                [small, (-small.exp()).ln_1p() * (1.0 + slip)]
            };
            match i % 12 {
                0 => [a, (unit * 10.0).round() / 2.0],
                1 => [a, unit * 1.2 * self.most.ln() / a.abs().ln()],
                2 => [a * (unit * 1000.0).round(), a],
                3 => [a, a * unit * 4.0],
                4 => complements(-3.0, 0.0),
                5 => complements(-30.0, self.epsilon.powf(unit.abs())),
                6 => complements(1.1 * self.least.ln(), 0.0),
                7 => [self.least * unit, self.least.ln() + 30.0 * (share - 0.5)],
                _ => [a, b],
            }
        });
        all_pairs(&self.edges()).into_iter().chain(drawn).collect()
    }

    fn complex(&self, random: &mut SmallRng) -> Complex<f64> {
        let circle = Complex::cis(random.random_range(-PI..PI));
        let (x, y) = (self.real(random), self.real(random));
        let z = match random.random_range(0..8) {
            0 => circle * random.random_range(0.0..4.0),
            1 => circle,
            2 | 3 => circle * x,
            4 => Complex::new(1.0, y),
            5 => Complex::new(x, 0.0),
            _ => Complex::new(x, y),
        };
        if random.random() { z } else { Complex::new(z.im, -z.re) }
    }

    fn complexes(&self, random: &mut SmallRng, count: usize) -> Vec<[Complex<f64>; 2]> {
        let points = |parts: &[f64]| {
            Vec::from_iter(all_pairs(parts).into_iter().map(|[re, im]| Complex::new(re, im)))
        };
        let few = [0.0, -0.0, 2.0, self.least * self.epsilon, -self.most, f64::INFINITY, f64::NAN];
        let mut pairs = all_pairs(&points(&few));
        let drawn = Vec::from_iter((0..count).map(|_| self.complex(random)));
        let exponents = [0.0, 1.0, 2.0, 3.0, -1.0, 0.5, 128.0, 129.0];
        pairs.extend(points(&self.edges()).into_iter().chain(drawn).map(|z| {
            let w = match random.random_range(0..4) {
                0 => exponents[random.random_range(0..exponents.len())].into(),
                1 => (random.random_range(-5.1..5.1f64).powi(3)).round().into(),
                _ => self.complex(random),
            };
            [z, w]
        }));
        pairs
    }
}
