//! Gathers the rows and the elementwise operators into one table.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::bind::MOST_PARAMETERS;
use super::{Function, rows};
use crate::ops::signature::row::Row;
use crate::registry;

/// The rows of each file that has some.
const FILES: &[&[Row]] = &[
    rows::creation::convert::ROWS,
    rows::creation::filled::ROWS,
    rows::creation::grids::ROWS,
    rows::creation::ranges::ROWS,
    rows::data_type::casting::ROWS,
    rows::data_type::kinds::ROWS,
    rows::data_type::limits::ROWS,
    rows::elementwise::choice::ROWS,
    rows::elementwise::parts::ROWS,
    rows::extra::ROWS,
    rows::extra::closeness::ROWS,
    rows::extra::log_sum::ROWS,
    rows::extra::windows::ROWS,
    #[cfg(feature = "fft")]
    rows::fft::ROWS,
    #[cfg(feature = "fft")]
    rows::fft::frequencies::ROWS,
    rows::indexing::ROWS,
    rows::indexing::scatter::ROWS,
    #[cfg(feature = "linalg")]
    rows::linalg::cholesky::ROWS,
    #[cfg(feature = "linalg")]
    rows::linalg::eigen::ROWS,
    #[cfg(feature = "linalg")]
    rows::linalg::norm::ROWS,
    #[cfg(feature = "linalg")]
    rows::linalg::products::ROWS,
    #[cfg(feature = "linalg")]
    rows::linalg::qr::ROWS,
    #[cfg(feature = "linalg")]
    rows::linalg::rank::ROWS,
    #[cfg(feature = "linalg")]
    rows::linalg::solve::ROWS,
    #[cfg(feature = "linalg")]
    rows::linalg::svd::ROWS,
    #[cfg(feature = "linalg")]
    rows::linalg::trace::ROWS,
    rows::linear_algebra::ROWS,
    rows::linear_algebra::tensor::ROWS,
    rows::manipulation::axes::ROWS,
    rows::manipulation::join::ROWS,
    rows::manipulation::repeat::ROWS,
    rows::manipulation::roll::ROWS,
    rows::manipulation::shapes::ROWS,
    rows::searching::ROWS,
    rows::set::membership::ROWS,
    rows::set::unique::ROWS,
    rows::sorting::ROWS,
    rows::statistical::cumulative::ROWS,
    rows::statistical::diff::ROWS,
    rows::statistical::reductions::ROWS,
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
    for row in FILES.iter().copied().flatten() {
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
