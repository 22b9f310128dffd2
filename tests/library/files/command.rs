//! `xparray stats`.

use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;
use xparray::{self as xp, DynArray, array};

use super::samples::{assert_close, entries, missing_feature};
use super::{sample, scratch};

fn stats(path: &Path, options: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_xparray"))
        .arg("stats")
        .arg(path)
        .args(options)
        .output()
        .unwrap()
}

#[test]
fn every_sample_gives_its_json_or_its_refusal() {
    for entry in entries() {
        let file = entry["file"].as_str().unwrap();
        let mut options = vec!["--json"];
        options.extend(entry["name"].as_str().into_iter().flat_map(|name| ["--name", name]));
        let output = stats(&sample(file), &options);
        let errors = String::from_utf8(output.stderr).unwrap();
        if let Some(cause) = missing_feature(file.as_ref()).or(entry["refusal"].as_str()) {
            assert_eq!((output.status.code(), &output.stdout[..]), (Some(1), &[][..]));
            assert!(errors.split_once(file).unwrap().1.contains(cause), "{errors}");
            continue;
        }
        assert_eq!((output.status.code(), errors.as_str()), (Some(0), ""));
        let found: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!((&found["shape"], &found["count"]), (&entry["shape"], &entry["count"]));
        for key in ["sum", "min", "max", "mean", "var"] {
            match entry["count"] == 0 {
                true => assert_eq!(found.get(key), Some(&Value::Null)),
                false => assert_close(found[key].as_f64().unwrap(), &entry, key),
            }
        }
    }
}

fn printed(x: impl Into<DynArray>, options: &[&str]) -> String {
    let (_folder, path) = scratch("x.npy");
    xp::io::save(&path, x.into()).unwrap();
    let output = stats(&path, options);
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

#[test]
fn json_keeps_every_digit_and_names_what_it_cannot_hold() {
    let large = printed(array![u64::MAX, u64::MAX - 2], &["--json"]);
    assert!(
        large.contains(r#""sum": 36893488147419103228, "min": 18446744073709551613,"#),
        "{large}"
    );
    assert_eq!(
        printed(array![1.0, f64::NEG_INFINITY], &["--json"]),
        concat!(
            r#"{"shape": [2], "dtype": "float64", "count": 2, "sum": "-Infinity", "min": "-Infinity", "#,
            r#""max": 1.0, "mean": "-Infinity", "var": "NaN", "std": "NaN"}"#,
            "\n"
        )
    );
}

#[test]
fn text_has_a_line_for_each_statistic() {
    assert_eq!(
        printed(array![[true, false]], &[]),
        "shape  [1, 2]\ndtype  bool\ncount  2\nsum    1\nmin    0\nmax    1\nmean   0.5\nvar    0.25\nstd    0.5\n"
    );
    assert!(
        printed(array![xp::Complex::new(1.0, 1.0)], &[]).contains("x.npy: statistics need real")
    );
}
