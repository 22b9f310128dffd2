//! Puts one call to a subject, and explains a failure.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;

use super::asking::{has_dtypes, is_asked};
use super::assess::assess;
use super::context::Context;
use super::definition::Definition;
use super::expect::Expected;
use super::mismatch::Mismatch;
use super::outline::is_operand;
use super::search::panic_message;
use super::shrink::{self, Elements};
use crate::conformance::model::{
    Basis, Call, Failure, History, HostArray, Outcome, SMALL, Scalar, Subject, Traits, Value,
    Worst, snippet, worse,
};

pub(super) enum Judgement {
    /// `has_result` unless the call passed by being refused, or could have given anything.
    Pass {
        worst: Worst,
        has_result: bool,
    },
    Skip(String),
    Fail(Box<Fault>),
}

impl Judgement {
    pub fn into_fault(self) -> Option<Box<Fault>> {
        if let Judgement::Fail(fault) = self { Some(fault) } else { None }
    }
}

pub(super) struct Fault {
    pub mismatch: Mismatch,
    pub outcome: Outcome,
    expected: Expected,
    variant: usize,
}

impl Fault {
    pub fn is_casualty(&self) -> bool {
        matches!(self.outcome, Outcome::Crashed(_) | Outcome::TimedOut)
    }
}

/// Which calls are put to the subject.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scope {
    AllCalls,
    /// A derived call may be invalid by accident, and its refusal is not what the check is about.
    ValidCalls,
}

pub(super) struct Judge<'a> {
    subject: &'a dyn Subject,
    definition: &'a Definition,
    /// The first call to find the function missing, and each keyword.
    pub missing: RefCell<BTreeMap<Option<String>, Call>>,
}

impl<'a> Judge<'a> {
    pub fn new(subject: &'a dyn Subject, definition: &'a Definition) -> Judge<'a> {
        Judge { subject, definition, missing: RefCell::default() }
    }

    /// Nothing if the call is not one to put to this subject.
    pub fn judge(&self, context: &Context, call: &Call, scope: Scope) -> Option<Judgement> {
        let call = &*placed(context, call);
        let expected = self.expected(context, call, scope)?;
        let is_missing = |keyword: &Option<String>| {
            keyword.as_ref().is_none_or(|name| call.keywords.iter().any(|(key, _)| key == name))
        };
        if self.missing.borrow().keys().any(is_missing) {
            return Some(Judgement::Skip("a keyword is missing".into()));
        }
        let (mut worst, mut accepted) = (None, None);
        for variant in 0..context.profile.variants.len().max(1) {
            let ask = AssertUnwindSafe(|| self.subject.call(&Call { variant, ..call.clone() }));
            let outcome = panic::catch_unwind(ask)
                .unwrap_or_else(|cause| Outcome::Crashed(panic_message(cause)));
            let missing = match &outcome {
                Outcome::Skipped(reason) => return Some(Judgement::Skip(reason.clone())),
                Outcome::MissingFunction => Some(None),
                Outcome::MissingKeyword(keyword) => Some(Some(keyword.clone())),
                // A result may be a view, and then a write to it shows in the arguments. If they
                // are not restored, the fault is that of assignment.
                Outcome::Returned { inputs, .. }
                    if matches!(call.history, History::Repeated | History::ArgumentsRestored)
                        && call.arrays().into_iter().zip(inputs).any(|(a, b)| !a.same(b)) =>
                {
                    return None;
                }
                _ => None,
            };
            if let Some(missing) = missing {
                self.missing.borrow_mut().entry(missing).or_insert_with(|| call.clone());
                return Some(Judgement::Skip("a keyword is missing".into()));
            }
            if accepted.as_ref() == Some(&outcome) {
                continue;
            }
            match assess(call, &expected, &outcome) {
                Ok(error) => (worst, accepted) = (worse(worst, error), Some(outcome)),
                Err(mismatch) => {
                    let fault = Fault { mismatch, expected, outcome, variant };
                    return Some(Judgement::Fail(Box::new(fault)));
                }
            }
        }
        let has_result = expected.is_result() && matches!(accepted, Some(Outcome::Returned { .. }));
        Some(Judgement::Pass { worst, has_result })
    }

    fn expected(&self, context: &Context, call: &Call, scope: Scope) -> Option<Expected> {
        let context = &match call.placement {
            Some(at) if !has_dtypes(call, &context.profile.listed_devices[at.arguments]) => {
                return None;
            }
            Some(at) => Context { profile: Arc::new(context.profile.on(at.result)), ..*context },
            None => context.clone(),
        };
        let profile = &*context.profile;
        if !is_asked(context.spec, call, profile) {
            return None;
        }
        if call.program.is_some() {
            return Some(Expected::Program);
        }
        let mut expected = (self.definition.reference)(context, call);
        let is_possible = expected.array_type().is_none_or(|(dtype, ndim)| {
            profile.dtypes.contains(&dtype) && profile.max_dimensions.is_none_or(|x| ndim <= x)
        });
        let is_open = matches!(expected, Expected::Decided(_) | Expected::Open) && !profile.strict;
        if !is_possible || is_open || scope == Scope::ValidCalls && !expected.is_result() {
            return None;
        }
        if may_be_refused(call) {
            expected = expected.or_refusal();
        }
        if !profile.strict {
            expected = expected.or_flushed();
        }
        while profile.strict
            && let Expected::Decided(inner) | Expected::OrRefusal(inner) = expected
        {
            expected = *inner;
        }
        Some(expected)
    }

    /// Shrinks the call, with at most this many attempts.
    pub fn explain(&self, cx: &Context, call: Call, fault: Box<Fault>, attempts: usize) -> Failure {
        let kind = |fault: &Fault| (fault.mismatch.basis, std::mem::discriminant(&fault.outcome));
        let original = kind(&fault);
        let still_fails = |call: &Call| {
            let fault = self.judge(cx, call, Scope::AllCalls)?.into_fault();
            fault.filter(|fault| kind(fault) == original)
        };
        let (call, fault) =
            shrink::minimise(call, fault, attempts, Elements::MayChange, still_fails);
        let Mismatch { mut basis, mut message, is_gross, .. } = fault.mismatch;
        if is_gross && call.size() <= SMALL && call.arrays().into_iter().all(is_ordinary) {
            basis = Basis::Standard;
        }
        if let Some(circumstance) = circumstance(&call) {
            message = format!("{circumstance}, {message}");
        }
        if let Some(variant) = cx.profile.variants.get(fault.variant) {
            message = format!("{message} ({variant})");
        }
        let actual = match fault.outcome {
            Outcome::Returned { value, .. } => value.to_string(),
            Outcome::Refused(text) | Outcome::Malformed(text) | Outcome::Crashed(text) => text,
            _ => "no answer".into(),
        };
        let example = snippet::program(&placed(cx, &call), &cx.profile);
        Failure { basis, message, expected: fault.expected.to_string(), actual, example }
    }
}

/// Whether no element is so large or small that a fair method could lose its digits.
pub(super) fn is_ordinary(x: &HostArray) -> bool {
    let is_ordinary = |part: f64| part == 0.0 || (1e-4..=100.0).contains(&part.abs());
    x.iter().map(Scalar::complex).all(|z| is_ordinary(z.re) && is_ordinary(z.im))
}

/// The standard warns against writes to overlapping views, lets DLPack stay on one device, and does
/// not say how large an integer must pass for a float.
fn may_be_refused(call: &Call) -> bool {
    let is_big = |(name, value): (&str, &Value)| {
        is_operand(name) && matches!(value, Value::Scalar(Scalar::Int(x)) if x.abs() > 1 << 53)
    };
    let mut dtypes = call.arrays().into_iter().map(HostArray::dtype).chain(call.dtype("dtype"));
    let is_part = |x: &&HostArray| x.is_shared() && x.is_strided();
    call.writes() && call.arrays().iter().any(is_part)
        || dtypes.any(|dtype| dtype.is_float()) && call.named().any(is_big)
        || call.function == "from_dlpack" && call.placement.is_some()
}

/// What sets the call apart from a plain one.
fn circumstance(call: &Call) -> Option<&'static str> {
    match call.history {
        History::Repeated => Some("after writes to its other results"),
        History::ArgumentsRestored => Some("after a call on the same arrays with other values"),
        History::ArgumentsOverwritten => Some("after a write to an argument"),
        _ => call.arrays().iter().any(|x| x.is_shared()).then_some("with arguments in one array"),
    }
}

/// The call with the keyword `device`, if nothing else would put its result on the right one.
fn placed<'c>(context: &Context, call: &'c Call) -> Cow<'c, Call> {
    let is_needed = (context.profile.device.is_some() || call.placement.is_some())
        && context.spec.has_option("device")
        && call.get("device").is_none()
        && call.arrays().is_empty();
    match is_needed {
        true => Cow::Owned(call.without("device").kw("device", Value::Device)),
        false => Cow::Borrowed(call),
    }
}
