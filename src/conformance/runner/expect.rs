//! What a reference says that a call should give.

use std::fmt;
use std::rc::Rc;

use ndarray::ArrayD;

use super::mismatch::Mismatch;
use crate::DType;
use crate::conformance::model::{HostArray, Scalar, Traits, Value, abbreviated};

type Judge = dyn Fn(&Value) -> Result<(), Mismatch>;

/// Where targets repeat: the same number for positions with the same target, counted up from 0 in
/// order of appearance.
type Groups = Option<Rc<Vec<u32>>>;

/// What a reference says of a call.
#[derive(Clone)]
pub(crate) enum Expected {
    /// Exactly this, counting signs of zero. A list and a tuple count as the same.
    Value(Value),
    /// An array, with a target for the element at each row-major position.
    Array { dtype: DType, shape: Vec<usize>, target: Rc<dyn Fn(usize) -> Target>, groups: Groups },
    /// A tuple or list.
    Tuple(Vec<Expected>),
    /// A named tuple with these fields in this order.
    Record(Vec<(&'static str, Expected)>),
    /// Whatever a closure accepts, for results that are defined by identities.
    Judged(Rc<Judge>),
    /// An error, which the standard requires.
    Refusal,
    /// The standard leaves this open and xparray has decided it. Only strict subjects are asked.
    Decided(Box<Expected>),
    /// This or an error, as the standard allows. A strict subject must not refuse.
    OrRefusal(Box<Expected>),
    /// Anything but a crash or a hang. Only strict subjects are asked.
    Open,
    /// The call is a program, which must run to its end.
    Program,
}

impl Expected {
    pub fn exactly(value: impl Into<Value>) -> Expected {
        Expected::Value(value.into())
    }

    pub fn array(dtype: DType, targets: ArrayD<Target>) -> Expected {
        let shape = targets.shape().to_vec();
        let flat = targets.into_flat();
        Expected::from_fn(dtype, &shape, move |position| flat[position].clone())
    }

    pub fn from_fn(
        dtype: DType,
        shape: &[usize],
        target: impl Fn(usize) -> Target + 'static,
    ) -> Expected {
        Expected::Array { dtype, shape: shape.to_vec(), target: Rc::new(target), groups: None }
    }

    /// An array with `targets[group]` at each position. See [`Groups`].
    pub fn grouped(
        dtype: DType,
        shape: &[usize],
        groups: Vec<u32>,
        targets: Vec<Target>,
    ) -> Expected {
        let groups = Rc::new(groups);
        let shared = groups.clone();
        let target = Rc::new(move |position: usize| targets[shared[position] as usize].clone());
        Expected::Array { dtype, shape: shape.to_vec(), target, groups: Some(groups) }
    }

    /// An array of this dtype and shape, with any elements.
    pub fn shaped(dtype: DType, shape: &[usize]) -> Expected {
        Expected::from_fn(dtype, shape, |_| Target::Any)
    }

    pub fn judged(judge: impl Fn(&Value) -> Result<(), Mismatch> + 'static) -> Expected {
        Expected::Judged(Rc::new(judge))
    }

    /// This, and then `identities` of the arrays in the result, which can rely on their dtypes
    /// and shapes.
    pub fn and(
        self,
        identities: impl Fn(&[&HostArray]) -> Result<(), Mismatch> + 'static,
    ) -> Expected {
        Expected::judged(move |value| {
            self.compare(value)?;
            identities(&value.leaves().into_iter().filter_map(Value::as_array).collect::<Vec<_>>())
        })
    }

    /// Whether the call has an answer that can be judged.
    pub fn is_result(&self) -> bool {
        match self {
            Expected::Refusal | Expected::Open | Expected::Program => false,
            Expected::Decided(inner) | Expected::OrRefusal(inner) => inner.is_result(),
            _ => true,
        }
    }

    /// The dtype and the number of axes, if the result is one array and they are known.
    pub fn array_type(&self) -> Option<(DType, usize)> {
        match self {
            Expected::Array { dtype, shape, .. } => Some((*dtype, shape.len())),
            Expected::Value(Value::Array(x)) => Some((x.dtype(), x.ndim())),
            Expected::Decided(inner) | Expected::OrRefusal(inner) => inner.array_type(),
            _ => None,
        }
    }

    pub fn or_refusal(self) -> Expected {
        Expected::OrRefusal(Box::new(self))
    }

    /// The same, but that a subnormal element of an approximate result may be flushed to zero.
    pub fn or_flushed(self) -> Expected {
        match self {
            Expected::Array { dtype, shape, target, groups } if dtype.is_float() => {
                let target = Rc::new(move |position| target(position).or_flushed(dtype));
                Expected::Array { dtype, shape, target, groups }
            }
            Expected::Tuple(items) => {
                Expected::Tuple(items.into_iter().map(Expected::or_flushed).collect())
            }
            Expected::Record(fields) => {
                Expected::Record(fields.into_iter().map(|(k, x)| (k, x.or_flushed())).collect())
            }
            Expected::OrRefusal(inner) => inner.or_flushed().or_refusal(),
            other => other,
        }
    }

    pub fn decided(self) -> Expected {
        Expected::Decided(Box::new(self))
    }
}

/// What one element should be. Values are given unrounded, and cast to the result's dtype.
#[derive(Clone, Debug)]
pub(crate) enum Target {
    /// This value, with its sign if it is zero. Any NaN matches a NaN.
    Exact(Scalar),
    /// This value, with either sign of zero.
    Equal(Scalar),
    /// Within this distance of the value. A miss is a matter of accuracy.
    Near(Scalar, f64),
    /// Within this many units in the last place of the value, or of its modulus.
    Ulps(Scalar, f64),
    /// A target for each part of a complex number.
    Parts(Rc<[Target; 2]>),
    /// Any one of these.
    OneOf(Rc<[Target]>),
    /// A NaN whose sign bit is set, or clear.
    SignedNan(bool),
    Any,
}

impl Target {
    fn or_flushed(self, dtype: DType) -> Target {
        let Target::Near(value, distance) = self else { return self };
        let lost = |part: f64| if part.abs() < dtype.smallest_normal() { part } else { 0.0 };
        Target::Near(value, distance + lost(value.complex().re).hypot(lost(value.complex().im)))
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Target::Exact(x) | Target::Equal(x) => write!(f, "{x}"),
            Target::Near(x, _) | Target::Ulps(x, _) if !x.is_finite() => write!(f, "{x}"),
            Target::Near(x, distance) => write!(f, "{x} ± {distance:.2e}"),
            Target::Ulps(x, ulps) => write!(f, "{x} ± {ulps:.1} ULP"),
            Target::Parts(parts) => write!(f, "complex({}, {})", parts[0], parts[1]),
            Target::OneOf(targets) => {
                f.write_str(&targets.iter().map(Target::to_string).collect::<Vec<_>>().join(" or "))
            }
            Target::SignedNan(negative) => f.write_str(if *negative { "-nan" } else { "+nan" }),
            Target::Any => f.write_str("anything"),
        }
    }
}

impl fmt::Display for Expected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tuple = |items: Vec<String>| format!("({})", items.join(", "));
        f.write_str(&match self {
            Expected::Value(value) => value.to_string(),
            Expected::Array { dtype, shape, target, .. } => {
                let size = shape.iter().product();
                let elements = abbreviated(size, |at| target(at).to_string());
                format!("{dtype} {} {elements}", Value::from(&shape[..]))
            }
            Expected::Tuple(items) => tuple(items.iter().map(Expected::to_string).collect()),
            Expected::Record(fields) => {
                tuple(fields.iter().map(|(name, item)| format!("{name}={item}")).collect())
            }
            Expected::Judged(_) => "a result that meets the function's definition".into(),
            Expected::Refusal => "an error".into(),
            Expected::Decided(expected) | Expected::OrRefusal(expected) => expected.to_string(),
            Expected::Open => "a result or an error".into(),
            Expected::Program => "the example runs to its end".into(),
        })
    }
}
