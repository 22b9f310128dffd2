//! `prod` and `cumulative_prod`.

use crate::conformance::references::prelude::*;

pub(super) fn definitions() -> Vec<Definition> {
    let prod = define("prod", |cx, call| {
        let dtype = reduction::accumulator(cx, call);
        reduction::reference(call, dtype, &|factors| {
            let mut product = Product::new(dtype);
            factors.iter().for_each(|&factor| product.multiply(factor));
            Ok(product.target(cx))
        })
    });
    let cumulative = define("cumulative_prod", |cx, call| {
        let dtype = reduction::accumulator(cx, call);
        scan::reference(call, dtype, Product::new(dtype), Product::multiply, |p| p.target(cx))
    });
    vec![
        reduction::checks(prod, factors, Fill::Moderate)
            .cases("special-cases", special_cases)
            .float_cases("nan-positions", reduction::nan_positions(factors))
            .cases("precision", |g| ArrayCases::new(wide, reduction::calls).at(g, &[&[3], &[3, 3]]))
            .cases("dtype-keyword", |g| reduction::dtype_keyword(g, wide)),
        scan::checks(cumulative, factors, wide),
    ]
}

/// A running product, with what is needed to bound its error.
#[derive(Clone)]
struct Product {
    dtype: DType,
    count: usize,
    integer: i128,
    overflowed: bool,
    value: C64,
    /// The least and the greatest modulus that a product of some of the factors can have,
    /// leaving out zeros and infinities.
    reach: (f64, f64),
    has_nan: bool,
    has_infinity: bool,
}

impl Product {
    fn new(dtype: DType) -> Product {
        Product {
            dtype,
            count: 0,
            integer: 1,
            overflowed: false,
            value: C64::ONE,
            reach: (1.0, 1.0),
            has_nan: false,
            has_infinity: false,
        }
    }

    fn multiply(&mut self, factor: Scalar) {
        self.count += 1;
        let cast = factor.cast(self.dtype);
        let modulus = match cast {
            Scalar::Real(x) => {
                self.value.re *= x;
                x.abs()
            }
            Scalar::Complex(z) => {
                self.value *= z;
                z.norm()
            }
            _ => {
                let exact = self.integer.checked_mul(cast.int());
                self.integer =
                    Scalar::Int(self.integer.wrapping_mul(cast.int())).cast(self.dtype).int();
                self.overflowed |= cast != factor || exact != Some(self.integer);
                return;
            }
        };
        self.has_nan |= cast.is_nan();
        self.has_infinity |= modulus.is_infinite();
        if modulus.is_finite() && modulus != 0.0 {
            self.reach = (self.reach.0 * modulus.min(1.0), self.reach.1 * modulus.max(1.0));
        }
    }

    fn target(&self, cx: &Context) -> Target {
        if !self.dtype.is_float() {
            return reduction::wrapped(cx, self.integer, self.overflowed);
        }
        let (working, is_real) = (reduction::working(self.dtype), self.dtype.kind() == Kind::Real);
        // Whether a partial product leaves the range depends on the order.
        let stays_in_range = self.reach.0 > 4.0 * working.smallest_normal()
            && self.reach.1 < working.largest() / 4.0;
        if self.has_nan && (is_real || stays_in_range && !self.has_infinity) {
            return Target::Near(f64::NAN.into(), 0.0);
        }
        if !stays_in_range || self.has_infinity && !is_real {
            return Target::Any;
        }
        if is_real && !self.value.re.is_normal() {
            return Target::Exact(self.value.re.into());
        }
        let modulus = self.value.l1_norm();
        let rounding = cx.bound(self.dtype) * self.count as f64 * working.eps() * modulus;
        Target::Near(self.value.into(), rounding + self.dtype.ulp(modulus))
    }
}

/// Factors whose product stays in range. A long array has units, and a few others spread out.
fn factors(g: &Cases, shape: &[usize]) -> HostArray {
    let units = match g.dtype.kind() {
        Kind::Unsigned => &[C64::ONE][..],
        Kind::Complex => &[C64::ONE, -C64::ONE, C64::I, -C64::I],
        _ => &[C64::ONE, -C64::ONE],
    };
    let factor = || match g.dtype.is_float() {
        true => g.pick(units) * C64::new(0.6 + g.fraction(), 0.3 * g.fraction()),
        false => g.pick(units) * g.pick(&[1.0, 1.0, 2.0, 3.0]),
    };
    let size: usize = shape.iter().product();
    if size <= 70 {
        return array_with(g.dtype, shape, factor);
    }
    let x = array_with(g.dtype, shape, || g.pick(units));
    (0..5).fold(x, |x, quarter| x.with(quarter * (size - 1) / 4, 2 + quarter % 2))
}

/// Factors of which three make a product that needs 64 bits.
fn wide(g: &Cases, shape: &[usize]) -> HostArray {
    if g.dtype.is_float() {
        return g.array(shape, Fill::Uniform(1.0, 2.0));
    }
    let top = g.dtype.int_range().1.min((1 << 21) - 1);
    array_with(g.dtype, shape, || top - 2 * g.draw(0..30usize) as i128)
}

fn special_cases(g: &mut Cases) {
    for others in [[1, 1], [-1, 1], [1, 0]] {
        reduction::landmarks_among(g, others);
    }
    for zero in [0.0, -0.0] {
        for (length, at) in [(1, 0), (3, 1), (67, 0), (67, 66), (1031, 500)] {
            let x = factors(g, &[length]).with(at, zero);
            g.push(g.call().arg(x.clone()));
            // A product that stops at the first zero misses these.
            for last in [-1.0, f64::NAN, f64::INFINITY] {
                g.push(g.call().arg(x.with(length - 1, last)));
            }
        }
    }
}
