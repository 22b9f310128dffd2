//! Builds a separate crate on this one: its own operator must work, and its mistakes must be
//! explained by the compiler.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Gives the sources in `crate/` a manifest, in a folder where cargo may write.
fn scaffold() -> std::io::Result<PathBuf> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("downstream");
    let sources = Path::new(ROOT).join("tests/downstream/crate/src");
    let mut manifest = format!(
        "[package]\nname = 'downstream'\nedition = '2024'\n[workspace]\n[profile.dev]\ndebug = false\n\
         [dependencies]\nxparray = {{ path = {ROOT:?}, features = ['conformance'] }}\n\
         [lib]\npath = {:?}\n",
        sources.join("lib.rs")
    );
    for (program, _) in MISTAKES {
        let path = sources.join(format!("bin/{program}.rs"));
        manifest += &format!("[[bin]]\nname = '{program}'\npath = {path:?}\n");
    }
    fs::create_dir_all(&folder)?;
    fs::write(folder.join("Cargo.toml"), manifest)?;
    fs::copy(Path::new(ROOT).join("Cargo.lock"), folder.join("Cargo.lock"))?;
    Ok(folder)
}

const MISTAKES: [(&str, &str); 8] = [
    ("or_of_floats", "this operation takes integer or bool arrays, not `f32`"),
    ("signed_plus_unsigned", "arrays of `i64` and `u64` have no common dtype"),
    ("integer_times_float", "an array of `i8` does not take a scalar of type `{float}`"),
    ("own_operator_on_integers", "this operation takes real floating-point arrays, not `i32`"),
    ("result_as_argument", "is a `?` missing?"),
    ("result_on_the_right", "is a `?` missing?"),
    ("result_as_receiver", "use the `?` operator"),
    ("missing_bound", "consider restricting the type parameter"),
];

#[test]
fn a_separate_crate_declares_an_operator_and_gets_readable_errors() -> std::io::Result<()> {
    let folder = scaffold()?;
    let cargo = |arguments: &[&str]| -> std::io::Result<(bool, String)> {
        let mut command = Command::new(env!("CARGO"));
        command.args(arguments).args(["--offline", "--color=never", "--target-dir=target"]);
        let output = command.current_dir(&folder).output()?;
        Ok((
            output.status.success(),
            String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into(),
        ))
    };

    let (passed, output) = cargo(&["test", "--lib"])?;
    assert!(passed && output.contains("2 passed"), "{output}");
    for (program, message) in MISTAKES {
        let (compiled, output) = cargo(&["build", "--bin", program])?;
        assert!(!compiled && output.contains(message), "{output}");
        let names_private = |module| output.contains(&format!("xparray::{module}::"));
        assert!(!["array", "dtype", "program", "storage"].iter().any(names_private), "{output}");
    }
    Ok(())
}
