//! Runs the command in a folder of its own.

use std::fs;
use std::io::Write;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::mock::{LIBRARY, TOLIST};

pub struct Directory(pub TempDir);

pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Directory {
    pub fn new() -> Directory {
        Directory(TempDir::new().unwrap())
    }

    /// A directory with the library as the module `mock`, or nothing if there is no Python.
    pub fn with_module(source: &str) -> Option<Directory> {
        if !Command::new("python3").arg("-V").output().is_ok_and(|run| run.status.success()) {
            // Straight to the stream, which the test harness does not capture.
            #[allow(clippy::explicit_write)]
            writeln!(std::io::stderr(), "skipped: this test needs python3").unwrap();
            return None;
        }
        let directory = Directory::new();
        directory.write("mock.py", [LIBRARY, source].concat());
        Some(directory)
    }

    pub fn with_fast_module(source: &str) -> Option<Directory> {
        Directory::with_module(&[TOLIST, source].concat())
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    pub fn execute(&self, program: &str, arguments: &str) -> Run {
        let mut command = Command::new(program);
        let output = command.args(arguments.split_whitespace()).current_dir(&self.0).output();
        let output = output.unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|x| String::from_utf8(x).unwrap());
        Run { status: output.status.code().unwrap(), stdout, stderr }
    }

    pub fn run(&self, arguments: &str) -> Run {
        self.execute(env!("CARGO_BIN_EXE_xparray"), arguments)
    }

    pub fn judge(&self, arguments: &str) -> Run {
        let common = "conform --python mock --only linalg.diagonal --cases 3 --json out.json";
        self.run(&format!("{common} {arguments}"))
    }

    pub fn results(&self, status: &str) -> Vec<Value> {
        let report: Value = serde_json::from_str(&self.read("out.json")).unwrap();
        assert_eq!(report["version"], 1);
        let results = report["results"].as_array().unwrap().iter();
        results.filter(|result| result["status"] == status).cloned().collect()
    }

    pub fn checks(&self, status: &str) -> Vec<String> {
        self.results(status).iter().map(|result| result["check"].as_str().unwrap().into()).collect()
    }
}

impl Run {
    #[track_caller]
    pub fn expect(&self, status: i32, text: &str) {
        let output = format!("{}{}", self.stdout, self.stderr);
        assert!(self.status == status && output.contains(text), "status {}\n{output}", self.status);
    }
}
