//! The messages that pass between the suite and `worker.py`.

use std::collections::BTreeMap;
use std::time::Duration;

use num_complex::Complex;
use serde::Deserialize;
use serde_json::json;

use super::process::{Reply, Request};
use crate::DType;
use crate::conformance::model::{Call, Form, HostArray, Outcome, Scalar, Value, snippet};

/// The worker's first message.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Start {
    Ready(Namespace),
    Failed(String),
    UnusableDevice(String),
}

#[derive(Debug, Deserialize)]
pub(super) struct Namespace {
    pub version: String,
    pub dtypes: Vec<String>,
    pub defaults: BTreeMap<String, Option<String>>,
    pub extensions: Vec<String>,
    /// The library's name for the chosen device, and a Python expression for it.
    pub device: Option<(String, String)>,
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
    let (mut headers, mut arrays) = (Vec::new(), Vec::new());
    for (place, array) in call.arrays().into_iter().enumerate() {
        let (name, (base, steps)) = (snippet::variable(place), array.recipe());
        let steps: Vec<String> = steps.iter().map(|step| snippet::stepped(&name, step)).collect();
        let (dtype, shape) = (base.dtype().name(), base.shape());
        headers.push(json!({ "name": name, "dtype": dtype, "shape": shape, "steps": steps }));
        arrays.push(base);
    }
    let name = call.function();
    let (function, member) = match call.form() {
        Form::Attribute(attribute) => (None, (attribute == name).then_some(name)),
        Form::Operator | Form::InPlace => (None, None),
        _ if statement.contains(&format!("xp.{name}(")) => (Some(name), None),
        _ => (None, statement.contains(&format!("x1.{name}(")).then_some(name)),
    };
    let keywords: Vec<&str> = call.keywords().iter().map(|(keyword, _)| *keyword).collect();
    let json = json!({
        "function": function,
        "member": member,
        "keywords": keywords,
        "arrays": headers,
        "statement": statement,
        "patience": timeout.as_secs().min(1 << 20) * 2 + 10,
    });
    Request { json: json.to_string(), arrays }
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
