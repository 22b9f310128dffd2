//! The order of the layers, as `docs/architecture.md` draws it.

use std::fs;
use std::path::{Path, PathBuf};

/// From the bottom. A layer may name only itself and those before it.
const LAYERS: [&str; 15] = [
    "error",
    "simd",
    "dtype",
    "storage",
    "math",
    "program",
    "backend",
    "array",
    "ops",
    "operand",
    "stream",
    "io",
    "dynamic",
    "conformance",
    "command",
];

const BACK_ENDS: &[&str] =
    &["cpu", "Cpu", "cudarc", "faer", "gemm", "gemm_common", "realfft", "rustfft"];
const LOOPS: &[&str] = &["rayon", "threads", "host_zeros", "host_unfilled", "host_uninit"];
const HOST_ACCESS: &[&str] = &[".elements()", ".elements::", ".elements_mut", ".bytes", ".as_ptr"];

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(Some(path.with_extension("rs")).filter(|file| file.exists())),
    }
}

/// Each file of a layer, without its comments and tests.
fn code_of(layer: &str) -> Vec<(PathBuf, String)> {
    let files = sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(layer));
    assert!(!files.is_empty(), "there is no layer {layer}");
    let is_test = |file: &PathBuf| file.ends_with("tests.rs");
    let code = |file: PathBuf| {
        let text = fs::read_to_string(&file).unwrap();
        let lines = text.lines().map(|line| line.split("//").next().unwrap());
        (file, Vec::from_iter(lines.take_while(|line| *line != "mod tests {")).join("\n"))
    };
    files.into_iter().filter(|file| !is_test(file)).map(code).collect()
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The layers that paths from the crate's root lead to. The root's own names are mostly those of
/// `ops`, so lower layers must spell out their paths. A macro's `$crate` is its caller's affair.
fn layers_named(code: &str) -> Vec<&str> {
    let paths = code.match_indices("crate::").filter(|(at, _)| !code[..*at].ends_with('$'));
    let heads = paths.flat_map(|(at, prefix)| {
        let rest = &code[at + prefix.len()..];
        let group = rest.strip_prefix('{').map(|group| group.split('}').next().unwrap());
        let items = group.map_or(vec![rest], |group| group.split(',').collect());
        items.into_iter().filter_map(|item| words(item).next())
    });
    heads.map(|head| if LAYERS.contains(&head) { head } else { "ops" }).collect()
}

#[test]
fn paths_are_traced_to_their_layers() {
    let code = "use crate::io::load; use crate::{self as xp, backend}; $crate::stream; crate::sum";
    assert_eq!(layers_named(code), ["io", "ops", "backend", "ops"]);
}

#[test]
fn imports_go_one_way() {
    for (height, layer) in LAYERS.iter().enumerate() {
        for (file, code) in code_of(layer) {
            for named in layers_named(&code) {
                assert!(LAYERS[..=height].contains(&named), "{} names {named}", file.display());
            }
        }
    }
}

#[test]
fn functions_name_no_back_end_and_run_no_loop_of_their_own() {
    for layer in ["program", "array", "ops", "dynamic"] {
        for (file, code) in code_of(layer) {
            let is_banned = |word: &&str| BACK_ENDS.contains(word) || LOOPS.contains(word);
            assert_eq!(words(&code).find(is_banned), None, "in {}", file.display());
            // Only `array` lends elements to its users.
            let access = HOST_ACCESS.iter().find(|call| layer != "array" && code.contains(*call));
            assert_eq!(access, None, "in {}", file.display());
        }
    }
}
