//! Every function meets seeded invalid and extreme arguments. None may panic, hang or leave a
//! target half written, and every error must name its function.

mod draw;
mod functions;
mod rows;

use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use draw::Draw;
use functions::Function;

const CASES: u64 = 1500;

/// Far longer than all of a function's cases take together.
const PATIENCE: Duration = Duration::from_secs(60);

/// These read every element of an array without storing as many, so on a vast view they are slow
/// and not stuck.
const READERS: &str = "all any argmax argmin count_nonzero max mean min prod std sum var logsumexp \
    nonzero isin searchsorted repeat take slice set put scatter matmul tensordot vecdot trace \
    vector_norm matrix_norm unique_counts unique_values";

/// These have an answer for any argument that they get here.
const INFALLIBLE: [&str; 4] = ["can_cast", "isdtype", "unique_counts", "unique_values"];

/// How a function is reached. A row is assumed to be both a reader and infallible, so that a new
/// one needs no entry in those lists.
#[derive(Clone, Copy, PartialEq)]
enum Route {
    Rust,
    Row,
}

/// What is wrong with the function, if anything.
fn fault(Function { name, call }: Function, route: Route) -> Option<String> {
    let log = Arc::new(Mutex::new(Vec::new()));
    let (sender, finished) = mpsc::channel();
    let shared = log.clone();
    thread::spawn(move || {
        let short_name = name.rsplit('.').next().unwrap_or(name);
        let is_reader = READERS.split_whitespace().any(|reader| reader == short_name);
        let allows_vast = route == Route::Rust && !is_reader;
        let must_refuse = route == Route::Rust && !INFALLIBLE.contains(&name);
        let mut refused = 0;
        let complaint = (0..CASES).find_map(|seed| {
            *shared.lock().unwrap() = vec![format!("seed {seed}")];
            let mut draw = Draw::new(seed, allows_vast, shared.clone());
            match panic::catch_unwind(AssertUnwindSafe(|| call(&mut draw))) {
                Err(_) => Some("panicked".to_string()),
                Ok(Ok(())) => None,
                Ok(Err(error)) => {
                    refused += 1;
                    let text = error.to_string();
                    let blamed = text.split(": ").next().and_then(|name| name.rsplit('.').next());
                    (blamed != Some(short_name)).then(|| format!("is not named in `{text}`"))
                }
            }
        });
        let is_one_sided = refused == CASES || refused == 0 && must_refuse;
        sender
            .send(complaint.or(is_one_sided.then(|| format!("refused {refused} of {CASES} calls"))))
    });
    let complaint = match finished.recv_timeout(PATIENCE) {
        Ok(complaint) => complaint?,
        Err(RecvTimeoutError::Timeout) => "hangs".into(),
        Err(RecvTimeoutError::Disconnected) => "could not be given arguments".into(),
    };
    Some(format!("{name} {complaint}: {}", log.lock().unwrap().join("; ")))
}

#[track_caller]
fn survive(functions: Vec<Function>) {
    survive_by(Route::Rust, functions);
}

#[track_caller]
fn survive_by(route: Route, functions: Vec<Function>) {
    let faults: Vec<String> = functions.into_iter().filter_map(|f| fault(f, route)).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn rows_of_the_table_survive() {
    survive_by(Route::Row, rows::all());
}

#[test]
fn elementwise_functions_survive() {
    survive(functions::elementwise());
}

#[test]
fn creation_and_dtype_functions_survive() {
    survive(functions::creation());
}

#[test]
fn manipulation_functions_survive() {
    survive(functions::manipulation());
}

#[test]
fn reductions_survive() {
    survive(functions::reductions());
}

#[test]
fn selections_survive() {
    survive(functions::selections());
}

#[test]
fn refused_writes_change_nothing() {
    survive(functions::writes());
}

#[test]
fn linear_algebra_and_transforms_survive() {
    survive(functions::algebra());
}

#[cfg(feature = "conformance")]
#[test]
fn no_function_of_the_standard_is_left_out() {
    use functions::*;
    use xparray::conformance::{self, Native, Subject};

    let chapters = [elementwise, creation, manipulation, reductions, selections, algebra];
    let tried: Vec<&str> = chapters.iter().flat_map(|list| list()).map(|f| f.name).collect();
    let standard = conformance::functions()
        .filter(|f| !["array_object", "extra", "namespace"].contains(&f.chapter));
    let left_out: Vec<&str> = standard
        .map(|function| function.name)
        .filter(|name| Native.claims(name) && !tried.contains(name))
        .collect();
    assert!(left_out.is_empty(), "{left_out:?}");
}
