//! Gathers the rows and the elementwise operators into one table.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::Function;
use super::bind::MOST_PARAMETERS;
use crate::ops::signature::row::Row;
use crate::{ops, registry};

/// The rows of each file of each chapter.
const CHAPTERS: &[&[&[Row]]] = &[
    ops::creation::FILES,
    ops::data_type::FILES,
    ops::elementwise::FILES,
    ops::extra::FILES,
    #[cfg(feature = "fft")]
    ops::fft::FILES,
    ops::indexing::FILES,
    #[cfg(feature = "linalg")]
    ops::linalg::FILES,
    ops::linear_algebra::FILES,
    ops::manipulation::FILES,
    #[cfg(feature = "random")]
    ops::random::FILES,
    ops::searching::FILES,
    ops::set::FILES,
    ops::sorting::FILES,
    ops::statistical::FILES,
];

static TABLE: LazyLock<BTreeMap<String, Function>> = LazyLock::new(|| {
    let mut table = BTreeMap::new();
    let mut add = |function: Function| {
        let name = function.name().to_owned();
        assert!(function.parameters().len() <= MOST_PARAMETERS, "{name} has too many parameters");
        table.insert(name, function)
    };
    for operator in registry::operators() {
        add(Function::of_operator(operator));
    }
    for row in CHAPTERS.concat().into_iter().flatten() {
        let function = Function::of_row(row);
        // The standard has this chapter in its extension too.
        if cfg!(feature = "linalg") && row.chapter == "linear_algebra" {
            add(function.repeated_in("linalg"));
        }
        // An operator with a special signature has a row, which takes its place.
        let replaced = add(function);
        assert!(replaced.is_none_or(|old| old.operator().is_some()), "{} has two rows", row.name);
    }
    table
});

/// Every function of this build, in order of name. `linalg` and `fft` come with their features.
///
/// ```
/// let extras = xparray::dynamic::functions().filter(|function| function.chapter() == "extra");
/// assert!(extras.map(|function| function.name()).any(|name| name == "extra.logsumexp"));
/// ```
pub fn functions() -> impl Iterator<Item = &'static Function> {
    TABLE.values()
}

/// The function of this name.
///
/// ```
/// assert!(xparray::dynamic::find("unique_counts").is_some());
/// assert!(xparray::dynamic::find("unique").is_none());
/// ```
pub fn find(name: &str) -> Option<&'static Function> {
    TABLE.get(name)
}
