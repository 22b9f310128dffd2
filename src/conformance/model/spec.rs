//! Reads `spec/`, the standard as data. `spec/README.md` describes the format.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::ApiVersion;
use super::dtypes::{Kind, Traits};
use crate::DType;

macro_rules! chapters {
    ($($name:literal)*) => { [$(($name, include_str!(concat!("../../../spec/", $name, ".toml")))),*] };
}

const CHAPTERS: &[(&str, &str)] = &chapters!(
    "array_object" "creation" "data_type" "elementwise" "extra" "fft" "indexing" "linalg" "linear_algebra"
    "manipulation" "namespace" "searching" "set" "sorting" "statistical" "utility"
);

/// What the standard says about one function.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Entry {
    #[serde(skip)]
    pub name: String,
    #[serde(skip)]
    pub chapter: &'static str,
    pub parameters: String,
    dtypes: Vec<Class>,
    pub result: ResultRule,
    pub operator: Option<String>,
    pub since: Option<ApiVersion>,
    #[serde(default)]
    pub data_dependent: bool,
    #[serde(default)]
    pub programs: Vec<Program>,
    #[serde(default)]
    pub special: Vec<String>,
    #[serde(default)]
    pub complex_special: Vec<String>,
    #[serde(default)]
    pub symmetry: Vec<Symmetry>,
    pub complex_like: Option<String>,
    pub bound: Option<Bound>,
    pub complex_bound: Option<Bound>,
}

/// A check in Python, of what no single call shows.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Program {
    pub check: String,
    pub since: Option<ApiVersion>,
    pub source: String,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Class {
    All,
    Bool,
    Uint8,
    Integer,
    Real,
    Numeric,
    Floating,
    RealFloating,
    ComplexFloating,
    #[serde(skip)]
    Only(DType),
}

/// How the result's dtype follows from the promoted dtype of the arguments.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ResultRule {
    #[default]
    Promoted,
    Bool,
    Real,
    Complex,
    Index,
    Accumulator,
    Other,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Symmetry {
    Conjugate,
    Odd,
    Even,
}

/// An error bound: xparray's own, and the one that other libraries are held to.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Bound {
    pub tight: f64,
    pub fair: f64,
}

impl Entry {
    /// The entry of a function that is not in `spec/`, with `arity` operands.
    pub fn unlisted(arity: usize, dtypes: &[DType], result: ResultRule) -> &'static Entry {
        Box::leak(Box::new(Entry {
            name: "function".into(),
            parameters: ["x1", "x2", "x3"][..arity].join(", "),
            dtypes: dtypes.iter().copied().map(Class::Only).collect(),
            result,
            ..Entry::default()
        }))
    }

    pub fn allows(&self, dtype: DType) -> bool {
        self.dtypes.iter().any(|class| match class {
            Class::All => true,
            Class::Only(only) => dtype == *only,
            Class::Bool => dtype.kind() == Kind::Bool,
            Class::Uint8 => dtype == DType::UInt8,
            Class::Integer => dtype.is_int(),
            Class::Real => dtype.is_int() || dtype.kind() == Kind::Real,
            Class::Numeric => dtype.kind() != Kind::Bool,
            Class::Floating => dtype.is_float(),
            Class::RealFloating => dtype.kind() == Kind::Real,
            Class::ComplexFloating => dtype.kind() == Kind::Complex,
        })
    }

    pub fn dtypes(&self) -> Vec<DType> {
        DType::ALL.iter().copied().filter(|&dtype| self.allows(dtype)).collect()
    }

    /// The parameters that can be given by position.
    pub fn positional(&self) -> impl Iterator<Item = &str> {
        let names = self.parameters.split(", ").filter_map(|text| text.split('=').next());
        names.take_while(|name| !name.starts_with('*')).filter(|name| *name != "/")
    }

    /// Whether it is a method or an attribute of an array.
    pub fn is_member(&self) -> bool {
        self.parameters.starts_with("self")
    }

    pub fn is_attribute(&self) -> bool {
        ["", "self"].contains(&&*self.parameters)
    }

    /// Whether it has a parameter of this name that may be left out.
    pub fn has_option(&self, name: &str) -> bool {
        self.parameters.split(", ").any(|text| text.split_once('=').is_some_and(|x| x.0 == name))
    }

    pub fn position(&self, parameter: &str) -> Option<usize> {
        self.positional().position(|name| name == parameter)
    }
}

static ENTRIES: LazyLock<BTreeMap<String, Entry>> = LazyLock::new(|| {
    let mut all = BTreeMap::new();
    for &(chapter, text) in CHAPTERS {
        let entries: BTreeMap<String, Entry> =
            toml::from_str(text).unwrap_or_else(|error| panic!("spec/{chapter}.toml: {error}"));
        for (name, entry) in entries {
            all.insert(name.clone(), Entry { name, chapter, ..entry });
        }
    }
    all
});

pub(crate) fn entry(function: &str) -> Option<&'static Entry> {
    ENTRIES.get(function)
}

pub(crate) fn required(function: &str) -> &'static Entry {
    entry(function).unwrap_or_else(|| panic!("`{function}` has no entry in spec/"))
}

/// Ordered by chapter and name.
pub(crate) fn entries() -> Vec<&'static Entry> {
    let mut entries: Vec<&Entry> = ENTRIES.values().collect();
    entries.sort_by_key(|entry| entry.chapter);
    entries
}

static PROMOTIONS: LazyLock<BTreeMap<(DType, DType), DType>> = LazyLock::new(|| {
    let rows: BTreeMap<String, BTreeMap<String, String>> =
        toml::from_str(include_str!("../../../spec/promotion.toml"))
            .unwrap_or_else(|error| panic!("spec/promotion.toml: {error}"));
    let named = |name: &str| {
        DType::from_name(name)
            .unwrap_or_else(|| panic!("spec/promotion.toml: no dtype is named {name}"))
    };
    let mut table = BTreeMap::new();
    for (a, row) in &rows {
        for (b, result) in row {
            table.insert((named(a), named(b)), named(result));
            table.insert((named(b), named(a)), named(result));
        }
    }
    table
});

/// The promotion of two dtypes, where it is defined.
pub(crate) fn promote(a: DType, b: DType) -> Option<DType> {
    if a == b { Some(a) } else { PROMOTIONS.get(&(a, b)).copied() }
}

/// A function that the suite can check.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Function {
    /// The standard's name, such as `add` or `linalg.svd`.
    pub name: &'static str,
    /// The chapter of the standard, such as `elementwise`.
    pub chapter: &'static str,
    /// The parameters, as in a Python signature.
    pub parameters: &'static str,
}

/// Every function that the suite can check, ordered by chapter and name.
///
/// ```
/// assert!(xparray::conformance::functions().any(|function| function.name == "sum"));
/// ```
pub fn functions() -> impl Iterator<Item = Function> {
    entries().into_iter().map(|entry| Function {
        name: &entry.name,
        chapter: entry.chapter,
        parameters: &entry.parameters,
    })
}
