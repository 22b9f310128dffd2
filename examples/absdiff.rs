//! An elementwise operator with its reference and its test.

use xparray::{self as xp, array};

xp::operator! {
    /// The distance between two numbers. For signed integers it wraps, as subtraction does.
    pub fn absdiff(x1, x2): RealValued -> Same {
        integers => |a, b| a.abs_diff(b) as T,
        floats => |a, b| (a - b).abs(),
        integers => cuda |a, b| "a > b ? wrapping(a) - wrapping(b) : wrapping(b) - wrapping(a)",
        floats => cuda |a, b| "fabs(a - b)",
    }
}

fn main() -> xp::Result<()> {
    println!("{}", absdiff(array![3u8, 200], array![[10i8], [-10]])?);
    Ok(())
}

#[test]
fn matches_its_reference() {
    use xp::class::Class::{Integer, RealFloating};
    use xp::conformance::kit::{self, Check, Fill, Tolerance::Exact};

    let check = |class| Check::new(kit::operands(class, Fill::Awkward), |[a, b]| absdiff(a, b));
    check(Integer).reference(Exact, |x| kit::elementwise(x, |[a, b]| (a.int() - b.int()).abs()));
    let floats = check(RealFloating);
    floats.reference(Exact, |x| kit::elementwise(x, |[a, b]| (a.real() - b.real()).abs()));
    floats.cases(32).consistency(Exact);
}
