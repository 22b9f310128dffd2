//! The operations of one traced function, and their text.

use std::collections::HashMap;
use std::fmt::Write;

/// A place on the tape.
pub(super) type Value = usize;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Operation {
    /// A parameter or a constant, which is written out wherever it is used.
    Atom(String),
    /// An expression with `$0`, `$1`, .. for its operands.
    Plain(String),
    /// A choice by the first operand between the other two.
    Select,
    /// A call, which is skipped where a choice would discard its result.
    Call(String),
}

#[derive(Default)]
pub(super) struct Tape {
    entries: Vec<(Operation, Vec<Value>)>,
    places: HashMap<(Operation, Vec<Value>), Value>,
}

/// Conditions, and the truth that each has wherever a value is used.
type Guards = Vec<(Value, bool)>;

impl Tape {
    /// An operation that is recorded twice has one place.
    pub(super) fn record(&mut self, operation: Operation, operands: &[Value]) -> Value {
        *self.places.entry((operation, operands.to_vec())).or_insert_with_key(|entry| {
            self.entries.push(entry.clone());
            self.entries.len() - 1
        })
    }

    pub(super) fn atom(&self, value: Value) -> Option<&str> {
        if let Operation::Atom(text) = &self.entries[value].0 { Some(text) } else { None }
    }

    fn name(&self, value: Value) -> String {
        self.atom(value).map_or_else(|| format!("v{value}"), str::to_owned)
    }

    /// The guards of each value, or none if the results do not depend on it.
    fn guards(&self, results: &[Value]) -> Vec<Option<Guards>> {
        let mut all = vec![None::<Guards>; self.entries.len()];
        for &result in results {
            all[result] = Some(Vec::new());
        }
        for (value, (operation, operands)) in self.entries.iter().enumerate().rev() {
            let Some(of_user) = all[value].clone() else { continue };
            for (place, &operand) in operands.iter().enumerate() {
                let mut guards = of_user.clone();
                if *operation == Operation::Select && place > 0 {
                    guards.push((operands[0], place == 1));
                }
                match &mut all[operand] {
                    Some(known) => known.retain(|guard| guards.contains(guard)),
                    unused => *unused = Some(guards),
                }
            }
        }
        all
    }

    /// The statements of a function that returns one result, or the two parts of a complex one.
    pub(super) fn statements(&self, results: &[Value]) -> String {
        let mut text = String::new();
        for (value, guards) in self.guards(results).into_iter().enumerate() {
            let Some(guards) = guards else { continue };
            let (operation, operands) = &self.entries[value];
            let names = Vec::from_iter(operands.iter().map(|&operand| self.name(operand)));
            let expression = match operation {
                Operation::Atom(_) => continue,
                Operation::Plain(pattern) => (names.iter().enumerate())
                    .fold(pattern.clone(), |text, (place, name)| {
                        text.replace(&format!("${place}"), name)
                    }),
                Operation::Select => format!("{} ? {} : {}", names[0], names[1], names[2]),
                Operation::Call(function) => {
                    let call = format!("{function}({})", names.join(", "));
                    let known = guards.iter().filter(|(condition, _)| *condition < value);
                    let tests = Vec::from_iter(known.map(|&(condition, truth)| {
                        format!("{}{}", if truth { "" } else { "!" }, self.name(condition))
                    }));
                    if tests.is_empty() {
                        call
                    } else {
                        format!("{} ? {call} : decltype({call}){{}}", tests.join(" && "))
                    }
                }
            };
            writeln!(text, "  auto v{value} = {expression};").expect("a string has room");
        }
        let results = Vec::from_iter(results.iter().map(|&result| self.name(result)));
        text + &format!("  return {{{}}};\n", results.join(", "))
    }
}
