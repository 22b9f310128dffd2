//! The values of each dtype at which implementations go wrong.

use std::sync::LazyLock;

use num_complex::Complex;

use super::Scalar;
use super::dtypes::{Kind, Traits};
use crate::DType;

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
