//! The messages that pass between the suite and its worker.

use std::collections::BTreeMap;
use std::time::Duration;

use num_complex::Complex;
use serde::Deserialize;
use serde_json::json;

use super::namespace::Namespace;
use super::process::{Reply, Request};
use crate::DType;
use crate::conformance::model::spec::{self, Entry};
use crate::conformance::model::{Call, Form, HostArray, Outcome, Scalar, Value, snippet};

/// The worker's first message.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Start {
    Ready(Box<Namespace>),
    Failed(String),
    UnusableDevice(String),
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Response {
    /// An input that is as it was sent is `None`.
    Returned {
        value: Encoded,
        inputs: Vec<Option<Header>>,
    },
    Refused(String),
    Malformed(String),
    Skipped(String),
    MissingFunction,
    MissingKeyword(String),
    Crashed(String),
}

/// A [`Value`], with floats as their bits and the elements of arrays sent apart.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Encoded {
    None,
    Bool(bool),
    Int(String),
    Real(u64),
    Complex([u64; 2]),
    Str(String),
    Dtype(String),
    Device,
    Array(Header),
    Tuple(Vec<Encoded>),
    List(Vec<Encoded>),
    Record(Vec<(String, Encoded)>),
}

#[derive(Deserialize)]
struct Header {
    dtype: String,
    shape: Vec<usize>,
}

/// Asks the worker to build the call's arrays and run `statement`.
pub(super) fn request(call: &Call, statement: &str, timeout: Duration) -> Request {
    let (mut bases, mut arguments) = (BTreeMap::new(), Vec::new());
    for (place, array) in call.arrays().into_iter().enumerate() {
        let (name, (base, steps)) = (snippet::variable(place), array.recipe());
        let start = array.is_shared().then(|| snippet::SHARED.to_string());
        let steps = steps.iter().map(|step| snippet::stepped(&name, step));
        arguments.push(json!([name, Vec::from_iter(start.clone().into_iter().chain(steps))]));
        bases.insert(start.unwrap_or(name), base);
    }
    let header = |(name, x): (&String, &HostArray)| json!({ "name": name, "dtype": x.dtype().name(), "shape": x.shape() });
    let name = call.function();
    let is_member = spec::entry(name).is_some_and(Entry::is_member);
    let (function, member) = match call.form() {
        Form::Operator | Form::InPlace => (None, None),
        Form::Attribute(attribute) if attribute != name => (None, None),
        _ if is_member => (None, (!arguments.is_empty()).then_some(name)),
        _ => (Some(name), None),
    };
    let keywords: Vec<&str> = call.keywords().iter().map(|(keyword, _)| *keyword).collect();
    let json = json!({
        "function": function,
        "member": member,
        "keywords": keywords,
        "bases": Vec::from_iter(bases.iter().map(header)),
        "arguments": arguments,
        "at": call.placement.map_or([None; 2], |at| [Some(at.arguments), Some(at.result)]),
        "takes_device": call.leaves().any(|value| *value == Value::Device),
        "is_program": call.program.is_some(),
        "statement": statement,
        "patience": timeout.as_secs().min(1 << 20) * 2 + 10,
    });
    Request { json: json.to_string(), arrays: bases.into_values().collect() }
}

/// `None` if the reply makes no sense.
pub(super) fn outcome(call: &Call, reply: &Reply) -> Option<Outcome> {
    Some(match serde_json::from_slice(&reply.json).ok()? {
        Response::Returned { value, inputs } => {
            let mut elements = Undecoded(&reply.elements);
            let value = elements.value(value)?;
            let inputs = inputs.into_iter().zip(call.arrays()).map(|(now, sent)| match now {
                Some(header) => elements.array(&header),
                None => Some(sent.clone()),
            });
            Outcome::Returned { value, inputs: inputs.collect::<Option<_>>()? }
        }
        Response::Refused(text) => Outcome::Refused(text),
        Response::Malformed(text) => Outcome::Malformed(text),
        Response::Skipped(text) => Outcome::Skipped(text),
        Response::MissingFunction => Outcome::MissingFunction,
        Response::MissingKeyword(keyword) => Outcome::MissingKeyword(keyword),
        Response::Crashed(text) => Outcome::Crashed(text),
    })
}

/// The elements of the arrays that are still to be decoded.
struct Undecoded<'a>(&'a [u8]);

impl Undecoded<'_> {
    fn array(&mut self, Header { dtype, shape }: &Header) -> Option<HostArray> {
        let dtype = DType::from_name(dtype)?;
        let length = shape.iter().try_fold(dtype.size(), |length, &n| length.checked_mul(n))?;
        HostArray::from_bytes(dtype, shape, self.0.split_off(..length)?.to_vec())
    }

    fn values(&mut self, items: Vec<Encoded>) -> Option<Vec<Value>> {
        items.into_iter().map(|item| self.value(item)).collect()
    }

    fn value(&mut self, encoded: Encoded) -> Option<Value> {
        Some(match encoded {
            Encoded::None => Value::None,
            Encoded::Bool(x) => x.into(),
            Encoded::Int(digits) => Scalar::Int(digits.parse().ok()?).into(),
            Encoded::Real(bits) => f64::from_bits(bits).into(),
            Encoded::Complex([re, im]) => {
                Complex::new(f64::from_bits(re), f64::from_bits(im)).into()
            }
            Encoded::Str(text) => Value::Str(text),
            Encoded::Dtype(name) => DType::from_name(&name)?.into(),
            Encoded::Device => Value::Device,
            Encoded::Array(header) => self.array(&header)?.into(),
            Encoded::Tuple(items) => Value::Tuple(self.values(items)?),
            Encoded::List(items) => Value::List(self.values(items)?),
            Encoded::Record(fields) => {
                let (names, items): (Vec<_>, Vec<_>) = fields.into_iter().unzip();
                Value::Record(names.into_iter().zip(self.values(items)?).collect())
            }
        })
    }
}
