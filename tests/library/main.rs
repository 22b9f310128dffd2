//! The library as a user meets it. This is one program, so that generic code is compiled once.

mod algebra;
mod elements;
mod errors;
mod files;
mod fusion;
mod generator;
mod interop;
#[cfg(feature = "conformance")]
mod kit;
mod layers;
mod maps;
mod own_functions;
mod printing;
mod random;
mod reductions;
mod reported;
mod robustness;
mod select;
mod serde;
mod shape;
#[cfg(feature = "conformance")]
mod shrinking;
mod spellings;
mod stream;
mod support;
mod table;
mod values;
