//! The functions that steps call, found by the words of their text.
//!
//! A word is the name of a paragraph in one of the `.cuh` files here, or else `real_` or `complex_`
//! and the name of a formula in `math`, which is then traced.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use super::trace;
use crate::dtype::DType;
use crate::math::real::named::fixed_point_constants;

const FILES: [&str; 5] = [
    include_str!("basics.cuh"),
    include_str!("complex.cuh"),
    include_str!("fixed.cuh"),
    include_str!("integer.cuh"),
    include_str!("real.cuh"),
];

/// Each paragraph without its comments, under the name that it defines.
static PARAGRAPHS: LazyLock<HashMap<String, String>> = LazyLock::new(|| {
    let (ln_2, series) = fixed_point_constants();
    let braced = |[low, middle, top]: [u64; 3]| format!("{{{low:#x}, {middle:#x}, {top:#x}}}");
    let constants = [
        format!("__device__ const u64 FIXED_LN_2[3] = {};", braced(ln_2)),
        format!("__device__ const u64 FIXED_SERIES[][3] = {{{}}};", series.map(braced).join(", ")),
    ];
    let paragraphs = FILES.iter().flat_map(|file| {
        let lines = Vec::from_iter(file.lines().filter(|line| !line.trim().starts_with("//")));
        Vec::from_iter(lines.split(|line| line.is_empty()).map(|lines| lines.join("\n")))
    });
    let named = paragraphs.chain(constants).filter_map(|text| {
        let name = words(text.split(['(', '{', '[']).next()?).last()?;
        Some((name.to_owned(), text + "\n"))
    });
    named.collect()
});

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

#[derive(Default)]
pub(super) struct Library {
    /// Of the traced real functions, so that a template sees overloads that are defined after it.
    declarations: String,
    definitions: Vec<String>,
    /// Words that have been looked up, and whether for `f32`.
    seen: HashSet<(String, bool)>,
}

impl Library {
    /// Defines what `text` calls, where its `T` is `working`.
    pub(super) fn provide_for(&mut self, text: &str, working: DType) {
        let is_single = working == DType::Float32;
        for word in words(text) {
            if let Some(paragraph) = PARAGRAPHS.get(word) {
                let is_single = is_single && paragraph.starts_with("template");
                if self.seen.insert((word.to_owned(), is_single)) {
                    self.provide_for(paragraph, if is_single { working } else { DType::Float64 });
                    self.define(paragraph.clone());
                }
            } else if let Some(name) = word.strip_prefix("real_") {
                if self.seen.insert((word.to_owned(), is_single)) {
                    let trace = if is_single { trace::real::<f32> } else { trace::real::<f64> };
                    self.add(trace(name));
                }
            } else if let Some(name) = word.strip_prefix("complex_")
                && self.seen.insert((word.to_owned(), false))
            {
                self.add(trace::complex(name));
            }
        }
    }

    fn add(&mut self, traced: Option<trace::Traced>) {
        let Some(trace::Traced { declaration, definitions, scalar_tier }) = traced else { return };
        self.declarations += &declaration;
        self.provide_for(&scalar_tier, DType::Float64);
        definitions.into_iter().for_each(|definition| self.define(definition));
    }

    fn define(&mut self, definition: String) {
        if !self.definitions.contains(&definition) {
            self.definitions.push(definition);
        }
    }

    pub(super) fn text(&self) -> String {
        self.declarations.clone() + &self.definitions.concat()
    }
}
