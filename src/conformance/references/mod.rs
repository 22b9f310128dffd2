//! The reference and the cases of each function, with a module for each file in `spec/`. They
//! share no code with the library.

mod array_object;
mod creation;
mod data_type;
pub(super) mod elementwise;
mod extra;
mod fft;
mod indexing;
mod linalg;
mod linear_algebra;
mod manipulation;
mod namespace;
pub(super) mod prelude;
mod searching;
mod set;
mod shared;
mod sorting;
mod statistical;
mod utility;

use std::sync::OnceLock;

use super::model::spec::Entry;
use super::runner::definition::Definition;

/// # Panics
///
/// If the function's chapter has no reference for it.
pub(super) fn definition(entry: &Entry) -> &'static Definition {
    // A `LazyLock` would compile every reference into the unit tests, which use none.
    static ALL: OnceLock<Vec<(&str, Vec<Definition>)>> = OnceLock::new();
    let chapters = ALL.get_or_init(|| {
        vec![
            ("array_object", array_object::definitions()),
            ("creation", creation::definitions()),
            ("data_type", data_type::definitions()),
            ("elementwise", elementwise::definitions()),
            ("extra", extra::definitions()),
            ("fft", fft::definitions()),
            ("indexing", indexing::definitions()),
            ("linalg", linalg::definitions()),
            ("linear_algebra", linear_algebra::definitions()),
            ("manipulation", manipulation::definitions()),
            ("namespace", namespace::definitions()),
            ("searching", searching::definitions()),
            ("set", set::definitions()),
            ("sorting", sorting::definitions()),
            ("statistical", statistical::definitions()),
            ("utility", utility::definitions()),
        ]
    });
    let Entry { name, chapter, .. } = entry;
    let mut own = chapters.iter().filter(|(other, _)| other == chapter).flat_map(|(_, all)| all);
    own.find(|definition| definition.spec.name == *name).unwrap_or_else(|| {
        panic!(
            "`{name}` is in spec/{chapter}.toml, but not in src/conformance/references/{chapter}"
        )
    })
}
