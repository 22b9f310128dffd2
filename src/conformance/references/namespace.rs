//! The attributes of an array. The rest of the chapter has only its programs in `spec/`.

use super::prelude::*;
use crate::conformance::model::spec;

pub(super) fn definitions() -> Vec<Definition> {
    let entries = spec::entries().into_iter().filter(|entry| entry.chapter == "namespace");
    let definition = |entry: &spec::Entry| match &*entry.name {
        "device" => attribute("device", |_| Value::Device),
        "dtype" => attribute("dtype", |x| x.dtype().into()),
        "ndim" => attribute("ndim", |x| x.ndim().into()),
        "shape" => attribute("shape", |x| x.shape().into()),
        "size" => attribute("size", |x| x.size().into()),
        "to_device" => ArrayCases::of(|g, x| vec![g.call().arg(x.clone()).arg(Value::Device)])
            .listed(define("to_device", |_, call| exactly(call.array(0).clone())))
            .once("stream", |g| {
                let call = g.call().arg(samples::moderate(g, &[3])).arg(Value::Device);
                g.push(call.kw("stream", Value::None));
            }),
        name => define(name, |_, _| Err(Expected::Open)),
    };
    entries.map(definition).collect()
}

fn attribute(name: &'static str, value: fn(&HostArray) -> Value) -> Definition {
    define(name, move |_, call| exactly(value(call.array(0)))).cases("shapes", move |g| {
        for shape in [&[][..], &[0], &[5], &[2, 0, 3], &[2, 3, 4], sizes::HIGH_RANKS[3]] {
            let call = g.call().arg(samples::moderate(g, shape)).in_form(Form::Attribute(name));
            g.push_in(&[Layout::Contiguous, Layout::Tangled], &call);
        }
    })
}
