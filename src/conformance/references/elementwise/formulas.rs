//! Turns a formula for one element into what a whole call should give.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use super::distinct::distinct;
use super::rules::Rules;
use crate::conformance::model::spec::{self, Entry};
use crate::conformance::references::prelude::*;

/// Where a formula is evaluated.
#[derive(Clone, Copy)]
pub(crate) struct At {
    /// The dtype that the operands were promoted to.
    pub dtype: DType,
    pub strict: bool,
    /// The error allowed, in ULP.
    pub bound: f64,
}

/// What a formula gives.
pub(crate) enum Answer {
    /// The true value. The bound in `spec/` applies to it, and an integer may overflow.
    Value(Scalar),
    Target(Target),
}

impl<S: Into<Scalar>> From<S> for Answer {
    fn from(value: S) -> Answer {
        Answer::Value(value.into())
    }
}

impl From<Target> for Answer {
    fn from(target: Target) -> Answer {
        Answer::Target(target)
    }
}

type Formula = Arc<dyn Fn(At, &[Scalar]) -> Answer + Send + Sync>;

/// Maps an integer operand, given its position, to one for which the standard defines the result.
pub(crate) type Domain = fn(usize, DType, i128) -> i128;

/// The reference of one elementwise function.
pub(crate) struct Formulas {
    pub spec: &'static Entry,
    pub domain: Option<Domain>,
    /// Whether xparray refuses operands outside the domain.
    refuses_outside: bool,
    /// Whether operands of another dtype than the first are left open.
    one_dtype: bool,
    /// Whether the standard leaves integer operands open.
    open_for_ints: bool,
    /// Whether one element's operands are such that a library may refuse the whole call.
    is_unspecified: Option<fn(&[Scalar]) -> bool>,
    rules: Rules,
    ints: Option<Formula>,
    reals: Option<Formula>,
    complexes: Option<Formula>,
}

pub(crate) fn formulas(name: &str) -> Formulas {
    blank(spec::required(name))
}

/// One formula for every dtype, which is given the operands' promoted dtype.
pub(crate) fn one_formula(
    spec: &'static Entry,
    target: impl Fn(DType, &[Scalar]) -> Target + Send + Sync + 'static,
) -> Formulas {
    let formula: Option<Formula> = Some(Arc::new(move |at, x| target(at.dtype, x).into()));
    Formulas { ints: formula.clone(), reals: formula.clone(), complexes: formula, ..blank(spec) }
}

fn blank(spec: &'static Entry) -> Formulas {
    Formulas {
        spec,
        domain: None,
        refuses_outside: false,
        one_dtype: false,
        open_for_ints: false,
        is_unspecified: None,
        rules: Rules::of(spec),
        ints: None,
        reals: None,
        complexes: None,
    }
}

fn formula<T: 'static, A: Into<Answer>, const N: usize>(
    convert: fn(Scalar) -> T,
    f: impl Fn(At, [T; N]) -> A + Send + Sync + 'static,
) -> Option<Formula> {
    Some(Arc::new(move |at, operands| f(at, std::array::from_fn(|i| convert(operands[i]))).into()))
}

impl Formulas {
    /// The formula for integers, and for `bool` as 0 and 1.
    pub fn ints<A: Into<Answer> + 'static, const N: usize>(self, f: fn([i128; N]) -> A) -> Self {
        self.ints_at(move |_, x| f(x))
    }

    pub fn reals<A: Into<Answer> + 'static, const N: usize>(self, f: fn([f64; N]) -> A) -> Self {
        self.reals_at(move |_, x| f(x))
    }

    /// The formula for complex numbers. If `spec/` gives a bound, it sees only finite ones.
    pub fn complexes<A: Into<Answer> + 'static, const N: usize>(
        self,
        f: fn([C64; N]) -> A,
    ) -> Self {
        self.complexes_at(move |_, x| f(x))
    }

    pub fn ints_at<A: Into<Answer>, const N: usize>(
        self,
        f: impl Fn(At, [i128; N]) -> A + Send + Sync + 'static,
    ) -> Self {
        Formulas { ints: formula(Scalar::int, f), ..self }
    }

    pub fn reals_at<A: Into<Answer>, const N: usize>(
        self,
        f: impl Fn(At, [f64; N]) -> A + Send + Sync + 'static,
    ) -> Self {
        Formulas { reals: formula(Scalar::real, f), ..self }
    }

    pub fn complexes_at<A: Into<Answer>, const N: usize>(
        self,
        f: impl Fn(At, [C64; N]) -> A + Send + Sync + 'static,
    ) -> Self {
        Formulas { complexes: formula(Scalar::complex, f), ..self }
    }

    /// Only strict subjects are given integers that `domain` changes.
    pub fn within(self, domain: Domain) -> Self {
        Formulas { domain: Some(domain), ..self }
    }

    pub fn refusing_outside(self) -> Self {
        Formulas { refuses_outside: true, ..self }
    }

    pub fn on_one_dtype(self) -> Self {
        Formulas { one_dtype: true, ..self }
    }

    pub fn open_for_ints(self) -> Self {
        Formulas { open_for_ints: true, ..self }
    }

    pub fn unspecified_if(self, is_unspecified: fn(&[Scalar]) -> bool) -> Self {
        Formulas { is_unspecified: Some(is_unspecified), ..self }
    }

    pub fn arity(&self) -> usize {
        self.spec.positional().count()
    }

    /// Whether it is checked on operands of different dtypes. Those of `clip` are left open.
    pub fn promotes(&self) -> bool {
        self.arity() == 2 || self.arity() > 2 && !self.one_dtype
    }

    pub fn expected(&self, cx: &Context, call: &Call) -> Expected {
        let operand = |(at, name)| call.args().get(at).or_else(|| call.get(name));
        let operands: Vec<Option<&Value>> =
            self.spec.positional().enumerate().map(operand).collect();
        let given = || operands.iter().flatten().copied();
        let arrays = call.arrays();
        let dtype = promoted(given()).filter(|&dtype| self.spec.allows(dtype));
        if self.one_dtype && arrays.iter().any(|array| array.dtype() != arrays[0].dtype()) {
            return Expected::Open;
        }
        let Some(dtype) = dtype else { return Expected::Refusal.decided() };
        let is_lacking = !cx.profile.strict && !cx.profile.dtypes.contains(&dtype);
        if is_lacking || arrays.iter().any(|array| !self.spec.allows(array.dtype())) {
            return Expected::Open;
        }
        let Some(shape) = broadcast_shapes(arrays.iter().map(|array| array.shape())) else {
            return Expected::Refusal;
        };
        if call.form() == Form::InPlace && (arrays[0].dtype(), arrays[0].shape()) != (dtype, &shape)
        {
            return Expected::Refusal.decided();
        }

        // Only `clip` can lack an operand, and then that limit is as wide as the dtype.
        let limits = [f64::NAN, f64::NEG_INFINITY, f64::INFINITY];
        let column = |(operand, limit): (Option<&Value>, f64)| match operand {
            Some(Value::Array(array)) => array.clone(),
            _ => HostArray::new(
                dtype,
                &[],
                [operand.and_then(Value::as_scalar).unwrap_or(limit.into())],
            ),
        };
        let columns: Vec<HostArray> = operands.iter().copied().zip(limits).map(column).collect();
        let is_outside = self.is_outside_domain(dtype, &columns);
        if is_outside && self.refuses_outside {
            return if shape.contains(&0) { Expected::Open } else { Expected::Refusal.decided() };
        }

        // A real operand may or may not gain a zero imaginary part, which changes signs of zero.
        let is_complex = |x: &Value| match x {
            Value::Array(array) => array.dtype().kind() == Kind::Complex,
            _ => matches!(x, Value::Scalar(Scalar::Complex(_))),
        };
        let is_mixed = dtype.kind() == Kind::Complex && !given().all(is_complex);
        // A library may check the other operands even if an empty one leaves nothing to compute.
        let mut may_refuse = self.is_unspecified.is_some_and(|is_unspecified| {
            let has_elements = |x: &&Value| !matches!(x, Value::Array(array) if array.size() == 0);
            let others = operands.iter().map(|x| x.filter(has_elements));
            let others: Vec<HostArray> = others.zip(limits).map(column).collect();
            distinct(dtype, &others).1.iter().any(|element| is_unspecified(element))
        });
        let (groups, elements) = distinct(dtype, &columns);
        let targets = elements.iter().map(|element| {
            let target = self.target(cx, dtype, element);
            // An integer result that is left open, such as an overflow, may be an error too.
            may_refuse |= dtype.is_int() && matches!(target, Target::Any);
            match target {
                Target::Exact(value) if is_mixed => Target::Equal(value),
                target => target,
            }
        });
        let expected = Expected::grouped(cx.result_dtype(dtype), &shape, groups, targets.collect());
        let expected = if may_refuse { expected.or_refusal() } else { expected };
        let is_open = is_outside || self.open_for_ints && dtype.is_int();
        if is_open { expected.decided() } else { expected }
    }

    fn is_outside_domain(&self, dtype: DType, columns: &[HostArray]) -> bool {
        let Some(domain) = self.domain.filter(|_| dtype.is_int()) else { return false };
        columns.iter().enumerate().any(|(position, column)| {
            column.iter().any(|x| domain(position, dtype, x.int()) != x.int())
        })
    }

    /// The target for one element, whose operands are already of `dtype`.
    pub fn target(&self, cx: &Context, dtype: DType, operands: &[Scalar]) -> Target {
        let at = At { dtype, strict: cx.profile.strict, bound: cx.bound(dtype) };
        if !dtype.is_float() {
            return match self.evaluate(at, operands) {
                Answer::Target(target) => target,
                Answer::Value(x) if at.strict || x.cast(dtype).int() == x.int() => {
                    Target::Exact(x.cast(cx.result_dtype(dtype)))
                }
                Answer::Value(_) => Target::Any,
            };
        }
        // The standard lets a library flush subnormal numbers to zero.
        let may_flush = |x: Scalar| {
            let is_subnormal = |part: f64| part != 0.0 && part.abs() < dtype.smallest_normal();
            !at.strict && (is_subnormal(x.complex().re) || is_subnormal(x.complex().im))
        };
        if operands.iter().any(|&x| may_flush(x)) {
            return Target::Any;
        }
        if let Some(target) = self.rules.target(operands, at.strict, at.bound) {
            return target;
        }
        let is_approximate_complex = dtype.kind() == Kind::Complex && at.bound > 0.0;
        if is_approximate_complex && !operands.iter().all(|x| x.is_finite()) {
            return Target::Any;
        }
        remembered(self.spec, at, operands, || match self.evaluate(at, operands) {
            Answer::Target(Target::Ulps(x, _) | Target::Near(x, _)) | Answer::Value(x)
                if may_flush(x) || is_approximate_complex && is_unjudged(at, x) =>
            {
                Target::Any
            }
            Answer::Target(target) => target,
            Answer::Value(x) if at.bound > 0.0 => Target::Ulps(x, at.bound),
            Answer::Value(x) => Target::Exact(x.cast(cx.result_dtype(dtype))),
        })
    }

    fn evaluate(&self, at: At, operands: &[Scalar]) -> Answer {
        let formula = match at.dtype.kind() {
            Kind::Real => &self.reals,
            Kind::Complex => &self.complexes,
            _ => &self.ints,
        };
        let Some(formula) = formula else {
            panic!("`{}` has no reference for {}", self.spec.name, at.dtype)
        };
        formula(at, operands)
    }
}

/// A complex result at a pole; or, for other libraries, one near overflow, where the standard
/// says nothing about the parts.
fn is_unjudged(at: At, value: Scalar) -> bool {
    value.is_nan() || !at.strict && value.complex().norm() > at.dtype.largest() / 4.0
}

/// High-precision formulas are slow, and checks reuse their values.
fn remembered(
    spec: &'static Entry,
    at: At,
    operands: &[Scalar],
    compute: impl FnOnce() -> Target,
) -> Target {
    type Key = (*const Entry, DType, bool, Vec<[u64; 2]>);
    thread_local! {
        static KNOWN: RefCell<HashMap<Key, Target>> = RefCell::default();
    }
    if at.dtype.kind() != Kind::Complex {
        return compute();
    }
    let bits = operands.iter().map(|x| [x.complex().re, x.complex().im].map(f64::to_bits));
    KNOWN.with_borrow_mut(|known| {
        if known.len() > 50_000 {
            known.clear();
        }
        known.entry((spec, at.dtype, at.strict, bits.collect())).or_insert_with(compute).clone()
    })
}
