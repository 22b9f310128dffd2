//! Fused expressions against the same operations run one at a time.

use num_traits::Float;
use proptest::prelude::*;
use xparray::registry::{self, Argument, Operator};
use xparray::{self as xp, Array, DType, Dyn, DynArray, ErrorKind, Expr, Scalar, array, s};

use crate::support::{bits, cases, in_every_setting, laid_out, layouts, scattered, shapes};

#[derive(Clone, Debug)]
enum Tree {
    Leaf(usize),
    Scalar(i8),
    Apply(&'static Operator, Vec<Tree>),
}

fn trees() -> impl Strategy<Value = Tree> {
    let leaf =
        prop_oneof![4 => (0..3usize).prop_map(Tree::Leaf), 1 => (0..9i8).prop_map(Tree::Scalar)];
    leaf.prop_recursive(4, 16, 3, |inner| {
        let operators = prop::sample::select(registry::operators().collect::<Vec<_>>());
        (operators, prop::collection::vec(inner, 3)).prop_map(|(operator, mut operands)| {
            operands.truncate(operator.parameters().len());
            Tree::Apply(operator, operands)
        })
    })
}

/// A tree's value both ways. An operator that refuses its operands must refuse them both ways, and
/// is then left out, so that the rest of the tree still counts.
fn evaluate(tree: &Tree, leaves: &[DynArray]) -> (DynArray, Expr<Dyn>) {
    let Tree::Apply(operator, operands) = tree else {
        let leaf = &leaves[if let Tree::Leaf(leaf) = tree { *leaf } else { 0 }];
        return (leaf.clone(), leaf.lazy());
    };
    let mut values: Vec<_> = operands.iter().map(|operand| evaluate(operand, leaves)).collect();
    let arguments = |lazy: bool| {
        operands.iter().zip(&values).map(move |(operand, (eager, expr))| match operand {
            Tree::Scalar(value) => Argument::from(Scalar::from(*value)),
            _ if lazy => expr.clone().into(),
            _ => eager.into(),
        })
    };
    let expr = operator.call_lazy(arguments(true));
    match operator.call(arguments(false)) {
        Ok(eager) => (eager, expr),
        Err(error) => {
            assert_eq!(expr.eval().unwrap_err().to_string(), error.to_string());
            values.swap_remove(0)
        }
    }
}

fn observed(x: &DynArray) -> (DType, Vec<usize>, Vec<u64>) {
    let values = match x.dtype() {
        DType::Int64 => x.bitcast::<u64>().unwrap().to_vec().unwrap(),
        _ => bits(&x.astype().unwrap()),
    };
    (x.dtype(), x.shape().to_vec(), values)
}

proptest! {
    #![proptest_config(cases(256))]

    #[test]
    fn any_tree_gives_the_bits_of_eager_evaluation(
        tree in trees(),
        (shape, layout) in shapes().prop_flat_map(|shape| (Just(shape.clone()), layouts(shape.len()))),
        integers: bool,
        seed: u64,
    ) {
        let row: Vec<usize> = shape.iter().enumerate().map(|(axis, &len)| if axis == 0 { 1 } else { len }).collect();
        let leaves = if integers {
            [
                Array::from(laid_out(&shape, &layout, seed, |bits| bits as i16)).into_dyn(),
                Array::from(laid_out(&shape, &layout, !seed, |bits| bits as u8)).into_dyn(),
                Array::from(laid_out(&row, &layout, seed / 2, i64::from)).into_dyn(),
            ]
        } else {
            [
                Array::from(laid_out(&shape, &layout, seed, |bits| scattered(bits) as f32)).into_dyn(),
                Array::from(laid_out(&shape, &layout, !seed, |bits| xp::f16::from_bits(bits as u16))).into_dyn(),
                Array::from(laid_out(&row, &layout, seed / 2, scattered)).into_dyn(),
            ]
        };
        let (eager, expr) = evaluate(&tree, &leaves);
        prop_assert!(observed(&expr.eval()?) == observed(&eager));
        if eager.dtype() != DType::Bool {
            let (fused, stepwise) = (xp::sum(&expr, ..)?, xp::sum(expr.eval()?, ..)?);
            prop_assert_eq!(observed(&fused), observed(&stepwise));
        }
    }
}

/// Small eager calls skip the planner, and so its checks.
/// Plain arithmetic on three arrays, and the same on three numbers.
#[derive(Clone, Debug)]
enum Sum {
    Leaf(usize),
    Unary(u8, Box<Sum>),
    WithScalar(u8, Box<Sum>),
    Binary(u8, Box<Sum>, Box<Sum>),
    /// The first, used on both sides of the second.
    Shared(Box<Sum>, Box<Sum>),
}

fn sums() -> impl Strategy<Value = Sum> {
    (0..3usize).prop_map(Sum::Leaf).prop_recursive(5, 24, 2, |inner| {
        let inner = inner.prop_map(Box::new);
        prop_oneof![
            (0..7u8, inner.clone()).prop_map(|(code, x)| Sum::Unary(code, x)),
            (0..4u8, inner.clone()).prop_map(|(code, x)| Sum::WithScalar(code, x)),
            (0..6u8, inner.clone(), inner.clone()).prop_map(|(code, a, b)| Sum::Binary(code, a, b)),
            (inner.clone(), inner).prop_map(|(a, b)| Sum::Shared(a, b)),
        ]
    })
}

/// The first of two that tie, such as zeros, and NaN if either is.
fn greater<T: Float>(a: T, b: T) -> T {
    if a.is_nan() || a >= b { a } else { b }
}

fn lesser<T: Float>(a: T, b: T) -> T {
    -greater(-a, -b)
}

macro_rules! arithmetic {
    ($name:ident: $type:ty, $abs:expr, $sqrt:expr, $square:expr, $floor:expr, $greater:expr, $lesser:expr) => {
        #[allow(clippy::clone_on_copy, clippy::eq_op)]
        fn $name(sum: &Sum, leaves: &[$type; 3]) -> $type {
            let of = |sum: &Sum| $name(sum, leaves);
            match sum {
                Sum::Leaf(leaf) => leaves[*leaf].clone(),
                Sum::Unary(code, x) => match (code, of(x)) {
                    (0, x) => -x,
                    (1, x) => $abs(x),
                    (2, x) => $sqrt($abs(x)),
                    (3, x) => $square(x),
                    (4, x) => x.clone() * x,
                    (5, x) => x.clone() + x,
                    // This one ends a chain.
                    (_, x) => $floor(x),
                },
                Sum::WithScalar(code, x) => match (code, of(x)) {
                    (0, x) => x + 0.25,
                    (1, x) => 3.0 - x,
                    (2, x) => 1.5 * x,
                    (_, x) => 7.0 / x,
                },
                Sum::Binary(code, a, b) => match (code, of(a), of(b)) {
                    (0, a, b) => a + b,
                    (1, a, b) => a - b,
                    (2, a, b) => a * b,
                    (3, a, b) => a / b,
                    (4, a, b) => $greater(a, b),
                    (_, a, b) => $lesser(a, b),
                },
                Sum::Shared(a, b) => {
                    let a = of(a);
                    a.clone() * of(b) - a
                }
            }
        }
    };
}
arithmetic!(of_doubles: f64, f64::abs, f64::sqrt, |x| x * x, f64::floor, greater, lesser);
arithmetic!(of_singles: f32, f32::abs, f32::sqrt, |x| x * x, f32::floor, greater, lesser);
arithmetic!(of_arrays: Expr<Dyn>, xp::abs, xp::sqrt, |x| xp::pow(x, 2), xp::floor, xp::maximum, xp::minimum);

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn plain_arithmetic_has_the_bits_of_a_loop(
        sum in sums(),
        width in prop_oneof![1..300usize, 1000..2200usize],
        is_single: bool,
        seed: u32,
    ) {
        let dtype = if is_single { DType::Float32 } else { DType::Float64 };
        let number = |leaf: u32, row: usize, column: usize| {
            let place = (3 * (row * width + column) as u32 + leaf) ^ seed;
            f64::from(scattered(place.wrapping_mul(0x9e37_79b9)) as f32)
        };
        // Rows with gaps between them, a column that is constant in each row, and a dense array.
        let make = |leaf, columns| {
            xp::astype(Array::from_fn([3, columns], |at| number(leaf, at[0], at[1]))?, dtype, ..)
        };
        let leaves = [make(0, width + 1)?.slice(s![.., 1..])?, make(1, 1)?, make(2, width)?];
        let expected = Array::from_fn([3, width], |at| {
            let numbers = [number(0, at[0], at[1] + 1), number(1, at[0], 0), number(2, at[0], at[1])];
            match is_single {
                true => f64::from(numbers[2] as f32 - of_singles(&sum, &numbers.map(|x| x as f32))),
                false => numbers[2] - of_doubles(&sum, &numbers),
            }
        })?;
        let results = in_every_setting(|| {
            let terms = of_arrays(&sum, &leaves.each_ref().map(Array::lazy));
            let mut updated = make(2, width).unwrap();
            updated -= &terms;
            [(leaves[2].lazy() - terms).eval().unwrap(), updated].map(|x| bits(&x.astype().unwrap()))
        });
        prop_assert!(results.iter().flatten().all(|result| *result == bits(&expected)));
    }
}

#[test]
fn a_sum_keeps_the_order_that_its_stored_terms_would_have() -> xp::Result<()> {
    let make = |shape: [usize; 2]| {
        let place = |at: &[usize]| (at[0] * 301 + at[1] + shape[1]) as u32;
        Array::from_fn(shape, |at| scattered(place(at).wrapping_mul(0x9e37_79b9)))
    };
    let (column, row, across) = (make([300, 1])?, make([1, 300])?, make([300, 300])?.t()?);
    let (stored, terms) = (&column + &row + &across, column.lazy() + &row + &across);
    for axis in [0, 1] {
        assert_eq!(bits(&xp::sum(&terms, axis)?), bits(&xp::sum(&stored, axis)?));
    }
    Ok(())
}

#[test]
fn short_arrays_meet_the_same_rules_as_expressions() {
    let scalars: [Scalar; 5] =
        [true.into(), 2.into(), (-300).into(), 0.5.into(), xp::Complex::new(1.0, 2.0).into()];
    let outcome = |result: xp::Result<DynArray>| format!("{result:?}");
    for operator in registry::operators() {
        let arity = operator.parameters().len();
        for dtype in DType::ALL {
            let x = xp::astype(array![0u8, 1, 3], *dtype, ..).unwrap();
            for (scalar, places) in
                scalars.iter().flat_map(|s| (0..1 << arity).map(move |p| (s, p)))
            {
                let arguments = || {
                    (0..arity).map(|place| match places >> place & 1 {
                        0 => Argument::from(&x),
                        _ => Argument::from(*scalar),
                    })
                };
                assert_eq!(
                    outcome(operator.call(arguments())),
                    outcome(operator.call_lazy(arguments()).eval()),
                    "{operator:?} on {dtype}, with {scalar} at places {places:b}"
                );
            }
        }
    }
}

#[test]
fn errors_surface_at_the_end() {
    let mut out = array![0, 0];
    let broken = (array![1, 2].lazy() + array![1, 2, 3]) * 2;
    assert_eq!(
        broken.eval().unwrap_err().to_string(),
        "add: shapes (2,) and (3,) do not broadcast"
    );
    assert_eq!(xp::sum(&broken, ..).unwrap_err().kind(), ErrorKind::Shape);
    assert!(out.assign(broken).is_err());
    assert!(out.assign(xp::pow(2, array![1, 2].lazy() - 2)).is_err());
    assert_eq!(out, array![0, 0]);
}

#[test]
fn a_long_chain_neither_overflows_the_stack_nor_explodes() {
    let x = array![1i64, 2];
    let chain = (0..100_000).fold(x.lazy(), |sum, _| sum + &x);
    assert_eq!(chain.eval().unwrap(), array![100_001, 200_002]);
    let doubled = (0..60).fold(x.lazy(), |sum, _| &sum + &sum);
    assert_eq!(doubled.eval().unwrap(), array![1 << 60, 1 << 61]);
}

#[test]
fn an_expression_sees_its_arrays_as_they_were() {
    let mut x = array![1, 2, 3];
    let before = x.lazy() * 10;
    x += 1;
    x.assign(before + x.slice(s![..;-1]).unwrap()).unwrap();
    assert_eq!(x, array![14, 23, 32]);
}
