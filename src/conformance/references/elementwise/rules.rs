//! Runs the special-case rules of `spec/elementwise.toml`.

use std::f64::consts::PI;

use crate::conformance::model::spec::{self, Entry, Symmetry};
use crate::conformance::references::prelude::*;

type Test = Box<dyn Fn(f64) -> bool + Send + Sync>;
type PartFormula = Box<dyn Fn(&[f64]) -> Part + Send + Sync>;

/// A real result, or one part of a complex result.
#[derive(Clone, Copy)]
enum Part {
    Exact(f64),
    Approximate(f64),
    SignedNan(bool),
}

/// The acceptable values of one part. A strict subject must give one of the first `preferred`.
#[derive(Clone)]
struct Choices {
    parts: Vec<Part>,
    preferred: usize,
}

struct Rule {
    /// For each operand or part of one, the tests that it must pass.
    conditions: Vec<Vec<Test>>,
    /// For each part of the result, the formulas that are acceptable and how many are preferred.
    results: Vec<(Vec<PartFormula>, usize)>,
}

/// How a function's complex special cases follow from another's.
#[derive(Clone, Copy)]
enum Likeness {
    Itself,
    /// `f(i z)`
    Turned,
    /// `-i f(i z)`
    TurnedBack,
    /// `f(z)` over a constant.
    Over(f64),
}

pub(super) struct Rules {
    real: Vec<Rule>,
    complex: Vec<Rule>,
    symmetry: &'static [Symmetry],
    likeness: Likeness,
}

impl Rules {
    pub fn of(entry: &'static Entry) -> Rules {
        let (model, likeness) =
            entry.complex_like.as_deref().map_or((entry, Likeness::Itself), |text| {
                parse_likeness(text)
                    .unwrap_or_else(|| panic!("spec/ has a bad complex_like: {text}"))
            });
        let parse = |rules: &[String]| -> Vec<Rule> {
            let parse = |text: &String| {
                parse_rule(text).unwrap_or_else(|| panic!("spec/ has a bad rule: {text}"))
            };
            rules.iter().map(parse).collect()
        };
        let (real, complex) = (parse(&entry.special), parse(&model.complex_special));
        Rules { real, complex, symmetry: &model.symmetry, likeness }
    }

    /// What the standard fixes for these operands, if anything. `bound` is in ULP.
    pub fn target(&self, operands: &[Scalar], strict: bool, bound: f64) -> Option<Target> {
        let result = match operands {
            [Scalar::Real(_), ..] => {
                apply(&self.real, &operands.iter().map(|x| x.real()).collect::<Vec<_>>())?
            }
            [Scalar::Complex(z)] => self.unary_complex(*z)?,
            [Scalar::Complex(a), Scalar::Complex(b)] => {
                apply(&self.complex, &[a.re, a.im, b.re, b.im])?
            }
            _ => return None,
        };
        match &result[..] {
            [re, im] => Some(Target::Parts([re, im].map(|part| part.target(strict, bound)).into())),
            _ => result.first().map(|real| real.target(strict, bound)),
        }
    }

    fn unary_complex(&self, z: C64) -> Option<Vec<Choices>> {
        let turned = || self.by_symmetry(C64::new(-z.im, z.re));
        match self.likeness {
            Likeness::Itself => self.by_symmetry(z),
            Likeness::Turned => turned(),
            Likeness::TurnedBack => turned().map(|w| vec![w[1].clone(), w[0].scaled(-1.0)]),
            Likeness::Over(divisor) => {
                Some(self.by_symmetry(z)?.iter().map(|part| part.scaled(1.0 / divisor)).collect())
            }
        }
    }

    fn by_symmetry(&self, z: C64) -> Option<Vec<Choices>> {
        // The signs that mirror the argument's parts, and those that mirror the result's.
        let mut mirrors = vec![([1.0, 1.0], [1.0, 1.0])];
        for symmetry in self.symmetry {
            let ([a, b], [c, d]) = match symmetry {
                Symmetry::Conjugate => ([1.0, -1.0], [1.0, -1.0]),
                Symmetry::Odd => ([-1.0, -1.0], [-1.0, -1.0]),
                Symmetry::Even => ([-1.0, -1.0], [1.0, 1.0]),
            };
            let composed = mirrors.clone().into_iter();
            mirrors.extend(composed.map(|([e, f], [g, h])| ([a * e, b * f], [c * g, d * h])));
        }
        mirrors.into_iter().find_map(|([re, im], signs)| {
            let result = apply(&self.complex, &[re * z.re, im * z.im])?;
            Some(result.iter().zip(signs).map(|(part, sign)| part.scaled(sign)).collect())
        })
    }
}

fn apply(rules: &[Rule], values: &[f64]) -> Option<Vec<Choices>> {
    let rule = rules.iter().find(|rule| {
        assert_eq!(rule.conditions.len(), values.len(), "a rule in spec/ has the wrong length");
        rule.conditions.iter().zip(values).all(|(tests, &x)| tests.iter().all(|test| test(x)))
    })?;
    let choices = |(formulas, preferred): &(Vec<PartFormula>, usize)| Choices {
        parts: formulas.iter().map(|formula| formula(values)).collect(),
        preferred: *preferred,
    };
    Some(rule.results.iter().map(choices).collect())
}

impl Choices {
    fn scaled(&self, factor: f64) -> Choices {
        let scale = |part: &Part| match *part {
            Part::Exact(x) => Part::Exact(x * factor),
            Part::Approximate(x) => Part::Approximate(x * factor),
            nan => nan,
        };
        Choices { parts: self.parts.iter().map(scale).collect(), ..*self }
    }

    fn target(&self, strict: bool, bound: f64) -> Target {
        let target = |part: &Part| match *part {
            Part::Exact(x) => Target::Exact(x.into()),
            Part::Approximate(x) => Target::Ulps(x.into(), bound),
            Part::SignedNan(negative) => Target::SignedNan(negative),
        };
        match if strict { &self.parts[..self.preferred] } else { &self.parts } {
            [only] => target(only),
            several => Target::OneOf(several.iter().map(target).collect()),
        }
    }
}

fn parse_likeness(text: &str) -> Option<(&'static Entry, Likeness)> {
    if let Some((name, base)) = text.split_once("(z)/log(") {
        let base: f64 = base.strip_suffix(')')?.parse().ok()?;
        return Some((spec::entry(name)?, Likeness::Over(base.ln())));
    }
    let name = text.strip_suffix("(i*z)")?;
    match name.strip_prefix("-i*") {
        Some(name) => Some((spec::entry(name)?, Likeness::TurnedBack)),
        None => Some((spec::entry(name)?, Likeness::Turned)),
    }
}

fn parse_rule(text: &str) -> Option<Rule> {
    let (conditions, results) = text.split_once(" -> ")?;
    let condition = |words: &str| words.split(' ').map(parse_test).collect::<Option<Vec<_>>>();
    let result = |text: &str| {
        let choices: Vec<_> = text.split(" or ").map(parse_choice).collect::<Option<_>>()?;
        let preferred = choices[0].len();
        Some((choices.into_iter().flatten().collect(), preferred))
    };
    Some(Rule {
        conditions: conditions.split(", ").map(condition).collect::<Option<_>>()?,
        results: results.split(", ").map(result).collect::<Option<_>>()?,
    })
}

fn parse_test(word: &str) -> Option<Test> {
    let number = |text: &str| text.parse::<f64>().ok();
    Some(match word {
        "any" => Box::new(|_| true),
        "nan" => Box::new(f64::is_nan),
        "inf" => Box::new(f64::is_infinite),
        "finite" => Box::new(f64::is_finite),
        "negative" => Box::new(f64::is_sign_negative),
        "integer" => Box::new(|x| x.fract() == 0.0),
        "odd" => Box::new(|x| x.abs() % 2.0 == 1.0),
        "0" => Box::new(|x| x == 0.0),
        _ if let Some(test) = word.strip_prefix('!').and_then(parse_test) => {
            Box::new(move |x| !test(x))
        }
        _ if let Some(test) = word.strip_prefix("abs").and_then(parse_test) => {
            Box::new(move |x| test(x.abs()))
        }
        _ if let Some(limit) = word.strip_prefix('>').and_then(number) => {
            Box::new(move |x| x > limit)
        }
        _ if let Some(limit) = word.strip_prefix('<').and_then(number) => {
            Box::new(move |x| x < limit)
        }
        _ => {
            let bits = number(word)?.to_bits();
            Box::new(move |x| x.to_bits() == bits)
        }
    })
}

/// One formula, or two for a value of either sign.
fn parse_choice(word: &str) -> Option<Vec<PartFormula>> {
    let either = word.strip_prefix('±').or(["0", "inf"].contains(&word).then_some(word));
    match (either, word.strip_prefix('-')) {
        (Some(word), _) => Some(vec![parse_formula(1.0, word)?, parse_formula(-1.0, word)?]),
        _ if word.ends_with("nan") && word != "nan" => {
            let negative = word.starts_with('-');
            Some(vec![Box::new(move |_| Part::SignedNan(negative))])
        }
        (_, Some(word)) => Some(vec![parse_formula(-1.0, word)?]),
        _ => Some(vec![parse_formula(1.0, word)?]),
    }
}

fn parse_formula(sign: f64, word: &str) -> Option<PartFormula> {
    let constant = |part: Part| -> Option<PartFormula> { Some(Box::new(move |_| part)) };
    let number = |text: &str| if text.is_empty() { Some(1.0) } else { text.parse::<f64>().ok() };
    let place = |text: &str| text.strip_prefix('x')?.parse::<usize>().ok()?.checked_sub(1);
    if let Some((times, over)) = word.split_once("pi") {
        let fraction = number(times)? / number(over.trim_start_matches('/'))?;
        constant(Part::Approximate(sign * fraction * PI))
    } else if let Some((size, wave)) = word.split_once('*') {
        let waves = [("cos", pxfm::f_cos as fn(f64) -> f64), ("sin", pxfm::f_sin)];
        let (size, wave) = (number(size)?, waves.into_iter().find(|(name, _)| *name == wave)?.1);
        Some(Box::new(move |values| Part::Exact(sign * size * wave(values[1]))))
    } else if let Some(inner) = word.strip_prefix("abs(") {
        let at = place(inner.strip_suffix(')')?)?;
        Some(Box::new(move |values| Part::Exact(sign * values[at].abs())))
    } else if let Some(at) = place(word) {
        Some(Box::new(move |values| Part::Exact(sign * values[at])))
    } else if let Ok(truth) = word.parse::<bool>() {
        constant(Part::Exact(truth.into()))
    } else {
        constant(Part::Exact(sign * word.parse::<f64>().ok()?))
    }
}
