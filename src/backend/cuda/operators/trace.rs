//! Registers that record what a formula of `math` does to them, so that each is written once.

use std::cell::RefCell;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::marker::PhantomData;
use std::mem::{self, MaybeUninit};

use num_traits::ToPrimitive;

use super::tape::{Operation, Tape, Value};
use crate::math::real::lanes::{Lanes, Real, Table, Vector};
use crate::math::{complex, real};

/// A formula as CUDA C++.
pub(super) struct Traced {
    pub declaration: String,
    /// Its tables and the functions that it calls, and last itself.
    pub definitions: Vec<String>,
    /// The name of the function that must stand for its scalar tier, or nothing.
    pub scalar_tier: String,
}

/// The function `real_{name}`, if there is such a formula.
pub(super) fn real<T: Real>(name: &str) -> Option<Traced> {
    let scalar_tier = format!("scalar_{name}");
    let scalar = |x: &[Vector<Recorder<T>>]| {
        let result = record(Operation::Call(scalar_tier.clone()), &values(x));
        Vector(Recorder::plain(&format!("{}($0)", float::<T>()), &[result]))
    };
    let function = Function::of(|| Some([real::named::apply(name, parameter, &scalar)?]))?;
    let head = format!("DEVICE {} real_{name}({})", function.result, function.parameters);
    let mut definitions = DEFINITIONS.take();
    definitions.push(format!("{head} {{\n{}}}\n", function.statements));
    let is_called = definitions.iter().any(|text| text.contains(&scalar_tier));
    let scalar_tier = if is_called { scalar_tier } else { String::new() };
    Some(Traced { declaration: head + ";\n", definitions, scalar_tier })
}

/// The function `complex_{name}` for both precisions, if there is such a formula.
pub(super) fn complex(name: &str) -> Option<Traced> {
    let function = Function::of(|| complex::named::apply(name, parameter::<f64>))?;
    let (parameters, parts) = match function.arity {
        2 => ("Complex<T> z", "z.re, z.im"),
        _ => ("Complex<T> z, Complex<T> w", "z.re, z.im, w.re, w.im"),
    };
    let inner = function.define();
    let mut definitions = DEFINITIONS.take();
    definitions.push(format!(
        "template <class T> DEVICE Complex<T> complex_{name}({parameters}) {{\n  \
         c128 y = {inner}({parts});\n  return {{T(y.re), T(y.im)}};\n}}\n"
    ));
    Some(Traced { declaration: String::new(), definitions, scalar_tier: String::new() })
}

thread_local! {
    /// The function being traced, and how many parameters it has so far.
    static CURRENT: RefCell<(Tape, usize)> = RefCell::default();
    static DEFINITIONS: RefCell<Vec<String>> = RefCell::default();
}

struct Function {
    result: &'static str,
    arity: usize,
    parameters: String,
    statements: String,
}

impl Function {
    fn of<T: Real, const RESULTS: usize>(
        body: impl FnOnce() -> Option<[Vector<Recorder<T>>; RESULTS]>,
    ) -> Option<Function> {
        let caller = CURRENT.take();
        let results = body();
        let (tape, arity) = CURRENT.with_borrow_mut(|current| mem::replace(current, caller));
        let parameters = (0..arity).map(|place| format!("{} x{place}", float::<T>()));
        Some(Function {
            result: if RESULTS == 1 { float::<T>() } else { "c128" },
            arity,
            parameters: Vec::from_iter(parameters).join(", "),
            statements: tape.statements(&values(&results?)),
        })
    }

    /// Defines it out of line, which keeps its callers small, and gives its name.
    fn define(self) -> String {
        let rest = format!("({}) {{\n{}}}", self.parameters, self.statements);
        define(&format!("__device__ __noinline__ {}", self.result), &rest)
    }
}

/// The name comes from the text, so formulas that share a function or a table define it alike.
fn define(before_name: &str, after_name: &str) -> String {
    let mut hasher = DefaultHasher::new();
    (before_name, after_name).hash(&mut hasher);
    let name = format!("traced_{:x}", hasher.finish());
    DEFINITIONS.with_borrow_mut(|all| all.push(format!("{before_name} {name}{after_name}\n")));
    name
}

fn record(operation: Operation, operands: &[Value]) -> Value {
    CURRENT.with_borrow_mut(|(tape, _)| tape.record(operation, operands))
}

fn plain(pattern: &str, operands: &[Value]) -> Value {
    record(Operation::Plain(pattern.to_owned()), operands)
}

fn is_atom(value: Value, text: &str) -> bool {
    CURRENT.with_borrow(|(tape, _)| tape.atom(value) == Some(text))
}

fn parameter<T: Real>() -> Vector<Recorder<T>> {
    let place = CURRENT.with_borrow_mut(|(_, arity)| mem::replace(arity, *arity + 1));
    Vector(Recorder::at(record(Operation::Atom(format!("x{place}")), &[])))
}

fn values<T>(x: &[Vector<Recorder<T>>]) -> Vec<Value> {
    Vec::from_iter(x.iter().map(|x| x.0.0))
}

fn float<T>() -> &'static str {
    if size_of::<T>() == 4 { "f32" } else { "f64" }
}

fn word<T: Real>(x: T) -> String {
    let bits = x.to_word().to_u64().expect("a word has at most 64 bits");
    format!("{bits:#x}{}", if size_of::<T>() == 4 { "u" } else { "ull" })
}

fn literal<T: Real>(x: T) -> String {
    if !x.is_normal() && !x.is_zero() {
        return format!("from_bits({})", word(x));
    }
    let (digits, exponent, sign) = x.integer_decode();
    let (digits, exponent) = match digits.trailing_zeros() {
        64 => (0, 0),
        zeros => (digits >> zeros, i32::from(exponent) + zeros as i32),
    };
    let (sign, suffix) =
        (if sign < 0 { "-" } else { "" }, if size_of::<T>() == 4 { "f" } else { "" });
    format!("{sign}{digits:#x}p{exponent}{suffix}")
}

#[derive(Clone, Copy)]
struct Recorder<T>(Value, PhantomData<T>);

impl<T: Real> Recorder<T> {
    fn at(value: Value) -> Self {
        Recorder(value, PhantomData)
    }

    fn plain(pattern: &str, operands: &[Value]) -> Self {
        Self::at(plain(pattern, operands))
    }

    fn is(self, constant: T) -> bool {
        is_atom(self.0, &literal(constant))
    }
}

macro_rules! binary {
    ($result:ty, $record:path; $($name:ident = $pattern:literal;)*) => {$(
        fn $name(self, other: Self) -> $result {
            $record($pattern, &[self.0, other.0])
        }
    )*};
}

impl<T: Real> Lanes for Recorder<T> {
    type Element = T;
    type Mask = Value;
    const LANES: usize = 1;
    const FUSED: bool = true;

    binary! { Self, Self::plain;
        add = "$0 + $1";
        sub = "$0 - $1";
        mul = "$0 * $1";
        div = "$0 / $1";
        min = "$0 < $1 ? $0 : $1";
        max = "$0 > $1 ? $0 : $1";
        or = "from_bits(bits($0) | bits($1))";
        add_bits = "from_bits(bits($0) + bits($1))";
        sub_bits = "from_bits(bits($0) - bits($1))";
    }
    binary! { Value, plain;
        le = "$0 <= $1";
        eq = "$0 == $1";
    }

    // A GPU's arithmetic takes the magnitude or the negative of an operand at no cost.
    fn and(self, other: Self) -> Self {
        if other.is(T::from_word(!T::neg_zero().to_word())) {
            return Self::plain("fabs($0)", &[self.0]);
        }
        Self::plain("from_bits(bits($0) & bits($1))", &[self.0, other.0])
    }
    fn xor(self, other: Self) -> Self {
        if other.is(T::neg_zero()) {
            return Self::plain("- $0", &[self.0]);
        }
        Self::plain("from_bits(bits($0) ^ bits($1))", &[self.0, other.0])
    }
    fn splat(x: T) -> Self {
        Self::at(record(Operation::Atom(literal(x)), &[]))
    }
    fn load(_: &[T]) -> Self {
        unreachable!("only the CPU's drivers load")
    }
    fn store(self, _: &mut [MaybeUninit<T>]) {
        unreachable!("only the CPU's drivers store")
    }
    fn look_up(self, table: &Table<T>) -> Self {
        let kind = format!("__device__ const u{}", 8 * size_of::<T>());
        let name = define(&kind, &format!("[16] = {{{}}};", table.map(word).join(", ")));
        Self::plain(&format!("from_bits({name}[bits($0) & 15])"), &[self.0])
    }
    fn sqrt(self) -> Self {
        Self::plain("sqrt($0)", &[self.0])
    }
    fn mul_add(self, factor: Self, addend: Self) -> Self {
        Self::plain("fma($0, $1, $2)", &[self.0, factor.0, addend.0])
    }
    fn shl(self, count: u32) -> Self {
        Self::plain(&format!("from_bits(bits($0) << {count})"), &[self.0])
    }
    fn shr(self, count: u32) -> Self {
        Self::plain(&format!("from_bits(bits($0) >> {count})"), &[self.0])
    }
    // The empty mask is known as such, so that a formula with no scalar tier calls none.
    fn lt(self, other: Self) -> Value {
        if self.0 == other.0 {
            return record(Operation::Atom("false".to_owned()), &[]);
        }
        plain("$0 < $1", &[self.0, other.0])
    }
    fn select(mask: Value, yes: Self, no: Self) -> Self {
        if is_atom(mask, "false") {
            return no;
        }
        Self::at(record(Operation::Select, &[mask, yes.0, no.0]))
    }
    fn both(a: Value, b: Value) -> Value {
        plain("$0 && $1", &[a, b])
    }
    fn either(a: Value, b: Value) -> Value {
        plain("$0 || $1", &[a, b])
    }
    fn invert(mask: Value) -> Value {
        plain("!$0", &[mask])
    }
    /// Formulas ask only to skip work that would change nothing, so "some lane" is always right.
    fn mask_bits(_: Value) -> u64 {
        1
    }
    fn apart<const N: usize, const RESULTS: usize>(
        x: [Vector<Self>; N],
        body: impl FnOnce([Vector<Self>; N]) -> [Vector<Self>; RESULTS],
    ) -> [Vector<Self>; RESULTS] {
        let function = Function::of(|| Some(body(x.map(|_| parameter()))));
        let name = function.expect("the body gave results").define();
        let call = record(Operation::Call(name), &values(&x));
        std::array::from_fn(|part| match RESULTS {
            1 => Vector(Self::at(call)),
            _ => Vector(Self::plain(["$0.re", "$0.im"][part], &[call])),
        })
    }
}
