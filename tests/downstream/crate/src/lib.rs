//! A crate of somebody else's, which declares an operator and checks it.
#![forbid(unsafe_code)]

xparray::operator! {
    /// The point that is `weight` of the way from `start` to `end`.
    pub fn lerp(start, end, weight): RealFloating -> Same {
        floats => |start, end, weight| start + weight * (end - start),
    }
}

#[cfg(test)]
mod tests {
    use super::lerp;
    use xparray::conformance::kit::{self, Check, Fill, Tolerance};
    use xparray::{array, class::Class};

    #[test]
    fn matches_its_reference() {
        let check = Check::new(kit::operands(Class::RealFloating, Fill::Whole(-5, 5)), |[a, b, t]| lerp(a, b, t)).cases(16);
        check.reference(Tolerance::Ulps(0.0), |x| {
            kit::elementwise(x, |[a, b, t]| (1.0 - t.real()) * a.real() + t.real() * b.real())
        });
    }

    #[test]
    fn takes_scalars_and_expressions() -> xparray::Result<()> {
        assert_eq!(lerp(0, 10, array![0.5f32].lazy() / 2).eval()?, array![2.5]);
        Ok(())
    }
}
