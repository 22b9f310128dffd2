//! Writes a call as Python.

use super::pattern::{Order, Pattern};
use super::pool::{self, SMALL};
use super::spec::{self, Entry};
use super::{Call, Form, History, HostArray, Profile, Step, Value};
use crate::DType;

/// The base of the arguments that share memory.
pub(crate) const SHARED: &str = "shared";

const OVERWRITE: &str = "\
def overwrite(x):
    if isinstance(x, (tuple, list)):
        return [overwrite(item) for item in x]
    try:
        x[...] = True if x.dtype == xp.bool else 77
    except Exception:
        pass  # It is read-only, or no array.";

const COMPUTE: &str = "\
items = result if isinstance(result, (tuple, list)) else [result]
result = [x.compute() if hasattr(x, \"compute\") else x for x in items]";

/// For a report. The worker has a way that does not rely on indexing and conversion.
const VALUES: &str = "\
def values(x):
    import itertools
    indices = itertools.islice(itertools.product(*map(range, x.shape)), 100)
    return [complex(x[index]) for index in indices]";

/// A program that makes the call in the subject's module, and prints the result.
pub(crate) fn program(call: &Call, profile: &Profile) -> String {
    let [home, destination] = match call.placement {
        Some(at) => [at.arguments, at.result].map(|place| &profile.listed_devices[place]),
        None => [profile; 2],
    };
    let mut lines = Vec::new();
    if destination.device.is_some() || call.leaves().any(|value| *value == Value::Device) {
        lines.push(format!("device = {}", destination.device_source()));
    }
    let placement = match home.device {
        None => String::new(),
        _ if home.device == destination.device => ", device=device".into(),
        _ => format!(", device={}", home.device_source()),
    };
    if let Some(view) = call.arrays().into_iter().find(|x| x.is_shared()) {
        lines.extend(literal(SHARED, &view.recipe().0, &placement));
    }
    for (place, array) in call.arrays().into_iter().enumerate() {
        lines.extend(definition(&variable(place), array, &placement, profile.is_mutable));
    }
    if call.program.is_some_and(|program| program.contains("values(")) {
        lines.push(VALUES.into());
    }
    lines.push(statement(call, profile));
    if call.program.is_none() {
        lines.extend(profile.needs_compute.then(|| COMPUTE.into()));
        let shown = "print(result, getattr(result, \"device\", \"\"))";
        lines.push(if call.placement.is_some() { shown } else { "print(result)" }.into());
    }
    let body = lines.join("\n");
    let words = || body.split(|c: char| !c.is_alphanumeric() && c != '.');
    let needs_math = words().any(|word| word == "inf" || word == "nan");
    let math = if needs_math { "from math import inf, nan\n" } else { "" };
    format!("{math}import {} as xp\n{body}\n", profile.module)
}

/// The name that [`statement`] gives the array at `place` in [`Call::arrays`].
pub(crate) fn variable(place: usize) -> String {
    format!("x{}", place + 1)
}

/// Statements that make the call and set `result`. They use `xp`, `inf`, `nan`, `device` and the
/// arrays' [`variable`]s.
pub(crate) fn statement(call: &Call, profile: &Profile) -> String {
    if let Some(program) = call.program {
        return program.trim().into();
    }
    let once = bare_statement(call, profile);
    match call.history {
        History::Alone => once,
        History::Repeated => {
            let spoilt = format!("overwrite({})", once.trim_start_matches("result = "));
            format!("{OVERWRITE}\n{spoilt}\n{once}\n{spoilt}")
        }
        History::ArgumentsRestored => {
            let names = Vec::from_iter((0..call.arrays().len()).map(variable)).join(", ");
            let earlier = once.trim_start_matches("result = ");
            format!(
                "try:\n    \
                     kept = [(x, xp.asarray(x, copy=True)) for x in [{names}]]\n    \
                     for x, values in kept:\n        x[...] = xp.flip(values)\n    \
                     try:\n        {earlier}\n    \
                     finally:\n        for x, values in kept:\n            x[...] = values\n\
                 except Exception:\n    pass  # Only the last call is judged.\n{once}"
            )
        }
        History::ArgumentsOverwritten => {
            let places = usize::from(call.writes())..call.arrays().len();
            let names = Vec::from_iter(places.map(variable)).join(", ");
            format!("{OVERWRITE}\n{once}\noverwrite([{names}])")
        }
    }
}

fn bare_statement(call: &Call, profile: &Profile) -> String {
    let mut places = 0..;
    let mut name = |_: &HostArray| variable(places.next().unwrap_or_default());
    let mut args: Vec<String> = call.args.iter().map(|arg| arg.source(&mut name)).collect();
    args.extend(call.keywords.iter().map(|(key, x)| format!("{key}={}", x.source(&mut name))));
    let (function, operator) = (call.function, call.operator().unwrap_or_default());
    match (call.form, &args[..]) {
        (Form::Operator, [x]) if operator == "abs" => format!("result = abs({x})"),
        (Form::Operator, [x]) => format!("result = {operator}{x}"),
        // Without brackets, `-2 ** x` would negate the power.
        (Form::Operator, [a, b]) if a.starts_with('-') => format!("result = ({a}) {operator} {b}"),
        (Form::Operator, [a, b]) => format!("result = {a} {operator} {b}"),
        // Even a library that updates in place may leave `@=` to Python's fallback.
        (Form::InPlace, [a, b]) if profile.updates_in_place && operator != "@" => {
            format!("result = {a}\n{a} {operator}= {b}")
        }
        (Form::InPlace, [a, b]) => format!("{a} {operator}= {b}\nresult = {a}"),
        (Form::Attribute(attribute), [x]) => format!("result = {x}.{attribute}"),
        (Form::Overwriting, _) => format!(
            "result = xp.{function}({})\nresult[...] = False if result.dtype == xp.bool else 0",
            args.join(", ")
        ),
        (_, [x, key]) if function == "__getitem__" => format!("result = {x}[{key}]"),
        (_, [x, key, value]) if function == "__setitem__" => {
            format!("{x}[{key}] = {value}\nresult = {x}")
        }
        (_, [x, rest @ ..]) if spec::entry(function).is_some_and(Entry::is_member) => {
            format!("result = {x}.{function}({})", rest.join(", "))
        }
        _ => format!("result = xp.{function}({})", args.join(", ")),
    }
}

/// An expression for the array `name` after one step of a recipe.
pub(crate) fn stepped(name: &str, step: &Step) -> String {
    match step {
        Step::Slice(slices) => {
            let slices: Vec<String> = slices.iter().map(ToString::to_string).collect();
            format!("{name}[{}]", slices.join(", "))
        }
        Step::Permute(axes) => format!("xp.permute_dims({name}, {})", Value::from(&axes[..])),
        Step::Broadcast(shape) => format!("xp.broadcast_to({name}, {})", Value::from(&shape[..])),
    }
}

/// `placement` ends the arguments of each call that makes an array.
fn definition(name: &str, array: &HostArray, placement: &str, is_mutable: bool) -> Vec<String> {
    let (base, steps) = array.recipe();
    let views = steps.iter().map(|step| format!("{name} = {}", stepped(name, step)));
    if array.is_shared() {
        return [format!("{name} = {SHARED}")].into_iter().chain(views).collect();
    }
    if array.size() <= SMALL || !is_mutable || matches!(steps[..], [] | [.., Step::Broadcast(_)]) {
        return literal(name, &base, placement).into_iter().chain(views).collect();
    }
    // A large array is short to write only in its own order, so it is copied into the view.
    let mut lines = literal("values", array, placement);
    lines.push(format!("{name} = {}", zeros(base.dtype(), base.shape(), placement)));
    lines.extend(views.chain([format!("{name}[...] = values")]));
    lines
}

fn zeros(dtype: DType, shape: &[usize], placement: &str) -> String {
    format!("xp.zeros({}, dtype=xp.{dtype}{placement})", Value::from(shape))
}

/// Statements that set `name` to a contiguous array.
fn literal(name: &str, array: &HostArray, placement: &str) -> Vec<String> {
    let (dtype, size) = (array.dtype(), array.size());
    if size == 0 {
        return vec![format!("{name} = {}", zeros(dtype, array.shape(), placement))];
    }
    let list = |count: usize| Value::List(array.iter().take(count).map(Value::Scalar).collect());
    let mut lines = Vec::new();
    let data = match Pattern::of(array) {
        None if array.ndim() == 0 => array.get(0).to_string(),
        None => list(size).to_string(),
        Some(Pattern { order, sources, exceptions }) => {
            let values = Value::List(sources.iter().map(|&at| array.get(at).into()).collect());
            lines.push(match order {
                Order::Cycle(period) => {
                    format!("data = ({values} * {})[:{size}]", size.div_ceil(period))
                }
                Order::Pool { count, width } => {
                    let (choice, items) = (pool::python_choice(count), size / width);
                    let element = format!("pool[({choice}) * {width} + j]");
                    let loops = format!("for i in range({items}) for j in range({width})");
                    format!("pool = {values}\ndata = [{element} {loops}]")
                }
            });
            lines.extend(exceptions.iter().map(|&at| format!("data[{at}] = {}", array.get(at))));
            "data".into()
        }
    };
    let flat = format!("xp.asarray({data}, dtype=xp.{dtype}{placement})");
    lines.push(match array.ndim() {
        0 | 1 => format!("{name} = {flat}"),
        _ => format!("{name} = xp.reshape({flat}, {})", Value::from(array.shape())),
    });
    lines
}
