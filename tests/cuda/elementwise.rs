//! Operators and casts, which must give the bits of a CPU with FMA, but for those of a NaN.

mod samples;

use samples::array;
use xparray::class::Class;
use xparray::registry::{self, Operator};
use xparray::{self as xp, Complex, DType, Device, DynArray, ErrorKind, Scalar};

use crate::support::GPU;

/// How many operands are drawn, beside the special ones.
const COUNT: usize = 6_000;

/// The bits of each element's parts, with one pattern for all NaNs.
fn patterns(x: &DynArray) -> Vec<[u64; 2]> {
    let x = x.to_device(Device::Cpu).unwrap();
    if !Class::Floating.contains(x.dtype()) {
        return x.astype::<u64>().unwrap().iter().unwrap().map(|bits| [bits, 0]).collect();
    }
    let bits = |part: f64| if part.is_nan() { u64::MAX } else { part.to_bits() };
    let wide = x.astype::<Complex<f64>>().unwrap();
    wide.iter().unwrap().map(|z| [bits(z.re), bits(z.im)]).collect()
}

/// Says where a function first differs between the devices, if it does.
fn difference(
    name: &str,
    operands: &[DynArray],
    function: impl Fn(&[DynArray]) -> xp::Result<DynArray>,
) -> Option<String> {
    assert_ne!(xp::simd::level(), xp::simd::Level::Baseline, "this CPU has no FMA");
    let name = format!("{name} of {}", operands[0].dtype());
    let moved = Vec::from_iter(operands.iter().map(|x| x.to_device(GPU).unwrap()));
    let expected = function(operands).unwrap();
    let found = function(&moved).unwrap_or_else(|error| panic!("{name}: {error}"));
    assert_eq!((found.device(), found.dtype()), (GPU, expected.dtype()), "{name}");
    assert_eq!(found.shape(), expected.shape(), "{name}");
    let (found, expected) = (patterns(&found), patterns(&expected));
    let place = found.iter().zip(&expected).position(|(a, b)| a != b)?;
    let at =
        Vec::from_iter(operands.iter().map(|x| x.slice(xp::s![place]).unwrap().item().unwrap()));
    Some(format!("{name} at {at:?} is {:x?}, not {:x?}", found[place], expected[place]))
}

fn assert_none(differences: impl IntoIterator<Item = Option<String>>) {
    let differences = Vec::from_iter(differences);
    assert!(!differences.is_empty(), "nothing was compared");
    let found = Vec::from_iter(differences.into_iter().flatten());
    assert!(found.is_empty(), "{}", found.join("\n"));
}

fn dtypes(class: Class) -> impl Iterator<Item = DType> {
    DType::ALL.iter().copied().filter(move |&dtype| class.contains(dtype))
}

fn operators_of(dtype: DType) -> impl Iterator<Item = &'static Operator> {
    registry::operators().filter(move |operator| operator.class().contains(dtype))
}

fn operator_difference(operator: &'static Operator, operands: &[DynArray; 3]) -> Option<String> {
    let mut operands = operands[..operator.parameters().len()].to_vec();
    let dtype = operands[0].dtype();
    if operator.name() == "pow" && Class::Integer.contains(dtype) {
        operands[1] =
            xp::bitwise_and(&operands[1], Scalar::Int(xp::iinfo(dtype).unwrap().max)).unwrap();
    }
    difference(operator.name(), &operands, |x| operator.call(x.iter().map(Into::into)))
}

fn check_operators(dtype: DType, count: usize) {
    let operands = samples::operands(dtype, count);
    assert_none(operators_of(dtype).map(|operator| operator_difference(operator, &operands)));
}

macro_rules! operator_tests {
    ($($name:ident: $($dtype:ident)*;)*) => {$(
        #[test]
        fn $name() {
            $(check_operators(DType::$dtype, COUNT);)*
        }
    )*};
}

operator_tests! {
    operators_of_signed_integers: Int8 Int16 Int32 Int64;
    operators_of_bools_and_unsigned_integers: Bool UInt8 UInt16 UInt32 UInt64;
    operators_of_every_f16: Float16;
    operators_of_every_bf16: BFloat16;
    operators_of_f32: Float32;
    operators_of_f64: Float64;
    operators_of_complex64: Complex64;
    operators_of_complex128: Complex128;
}

fn check_casts(from: DType, count: usize) {
    let x = [samples::to_cast(from, count)];
    let drops_a_part = |to| Class::ComplexFloating.contains(from) && Class::RealValued.contains(to);
    let targets = dtypes(Class::Any).filter(|&to| to != from && !drops_a_part(to));
    assert_none(
        targets.map(|to| difference(&format!("cast to {to}"), &x, |x| xp::astype(&x[0], to, ..))),
    );
}

#[test]
fn every_cast() {
    dtypes(Class::Any).for_each(|from| check_casts(from, COUNT));
}

#[test]
#[ignore = "takes minutes"]
fn every_operator_and_cast_on_many_more_operands() {
    for dtype in dtypes(Class::Any) {
        check_operators(dtype, 50 * COUNT);
        check_casts(dtype, 50 * COUNT);
    }
}

#[test]
fn operators_outside_the_registry() {
    let choices = dtypes(Class::Any).map(|dtype| {
        let [a, b, _] = samples::operands(dtype, 100);
        let operands = [a.clone(), b, array((0..a.size()).map(|i| i % 3 == 0))];
        difference("where", &operands, |x| xp::where_(&x[2], &x[0], &x[1]))
    });
    let counts = dtypes(Class::Integer).map(|dtype| {
        let operands = samples::operands(dtype, 100);
        difference("bitwise_count", &operands[..1], |x| xp::extra::bitwise_count(&x[0]))
    });
    let errors = dtypes(Class::RealFloating)
        .map(|dtype| difference("erf", &samples::operands(dtype, COUNT)[..1], |x| xp::erf(&x[0])));
    assert_none(choices.chain(counts).chain(errors));
}

/// The CPU has kernels of its own for these, and a GPU sees only values.
#[test]
fn scalar_exponents() {
    for dtype in [DType::Float32, DType::Float64, DType::Complex64, DType::Complex128] {
        let operands = samples::operands(dtype, COUNT);
        assert_none(
            [-2.0, -1.0, 0.0, 0.5, 1.0, 2.0, 2.5, 3.0, 7.0]
                .map(|y| difference(&format!("power {y}"), &operands[..1], |x| xp::pow(&x[0], y))),
        );
    }
}

#[test]
fn one_kernel_takes_a_function_in_both_precisions() {
    let [a, b, _] = samples::operands(DType::Float32, COUNT);
    assert_none([difference("an expression", &[a, b], |x| {
        let (a, b) = (x[0].astype::<f32>()?.lazy(), x[1].astype::<f32>()?.lazy());
        let single = xp::logaddexp(xp::pow(&a, &b), xp::sin(&a));
        let (a, b) = (a.astype::<f64>(), b.astype::<f64>());
        let double = xp::logaddexp(xp::pow(&a, &b), xp::sin(&a));
        Ok((xp::tan(a.astype::<Complex<f32>>()) + (double - single)).eval()?.into_dyn())
    })]);
}

xp::operator! {
    fn distance(x1, x2): RealValued -> Same {
        integers => |a, b| a.abs_diff(b) as T,
        floats => |a, b| (a - b).abs(),
        integers => cuda |a, b| "a > b ? wrapping(a) - wrapping(b) : wrapping(b) - wrapping(a)",
        f32 => cuda |a, b| "{
            T gap = a - b; // A comment ends with its line.
            return fabs(gap);
        }",
    }

    fn misspelt(x): RealFloating -> Same {
        floats => |x| x,
        floats => cuda |x| "x + undeclared",
    }
}

mod other {
    xparray::operator! {
        pub fn distance(x1, x2, x3): RealFloating -> Same {
            floats => |a, _, _| a * a,
            floats => cuda |a, _, _| "a * a // It has the name of another.",
        }
    }
}

#[test]
fn users_operators_run_by_their_arms_even_if_two_share_a_name() {
    let alone = [DType::Int64, DType::UInt8, DType::BFloat16].map(|dtype| {
        difference("distance", &samples::operands(dtype, 100), |x| distance(&x[0], &x[1]))
    });
    let together = difference("two distances", &samples::operands(DType::Float32, 100), |x| {
        other::distance(distance(x[0].lazy(), &x[1]), &x[1], &x[2]).eval()
    });
    assert_none(alone.into_iter().chain([together]));
}

#[test]
fn a_missing_or_faulty_arm_is_an_error_that_says_what_to_do() {
    let x = array([1.0f64]).to_device(GPU).unwrap();
    let missing = distance(&x, 2.0).unwrap_err();
    assert_eq!(missing.kind(), ErrorKind::Device);
    for part in ["distance", "float64", "floats => cuda |x1, x2|"] {
        assert!(missing.to_string().contains(part), "{missing}");
    }
    let faulty = misspelt(&x).unwrap_err().to_string();
    assert!(faulty.contains("misspelt") && faulty.contains("undeclared"), "{faulty}");
}
