//! The `xparray` command, run as a user runs it, on itself and on small Python libraries.
#![cfg(feature = "command")]

mod directory;
mod mock;

use std::collections::BTreeSet;
use std::fs;

use serde_json::Value;

use directory::Directory;
use mock::{DEVICES, LIBRARY, TOLIST, WRONG_WHEN_EMPTY};

#[test]
fn xparray_judges_itself() {
    let directory = Directory::new();
    let run = directory.run("conform --only logical_not --seed 7 --json out.json");
    run.expect(0, "seed 7");
    assert_eq!(run.stderr, "");
    assert!(directory.checks("pass").contains(&"random".into()));
}

#[test]
fn a_part_of_the_run_can_be_chosen() {
    let directory = Directory::new();
    let results = |arguments: &str| {
        let common = "conform --only sign,logical_not --json out.json";
        directory.run(&format!("{common} {arguments}")).expect(0, "0 failed");
        Vec::from_iter(directory.results("pass").into_iter().filter(|x| !x["dtype"].is_null()))
    };
    let dtypes = |results: &[Value]| {
        BTreeSet::from_iter(results.iter().map(|x| x["dtype"].as_str().unwrap().to_owned()))
    };
    assert!(dtypes(&results("--dtype *int8")).iter().eq(["int8", "uint8"]));
    let quick = results("--quick --device cpu");
    assert!(dtypes(&quick).len() == 2 && quick.iter().all(|x| x["cases"] == 1));
    assert!(directory.read("out.json").contains(r#""device": "cpu""#));
}

#[test]
fn results_must_stay_on_the_chosen_device() {
    let Some(directory) = Directory::with_fast_module(DEVICES) else { return };
    directory.judge("--skip namespace").expect(1, "FAIL linalg.diagonal devices");
    for (name, source) in [("gpu:1", ".devices()[2]"), ("fastest", r#"device = "fastest""#)] {
        let run = directory.judge(&format!("--device {name}"));
        run.expect(1, "an array on <CPU>, not on <GPU 1>");
        run.expect(1, "mock 1.0 on <GPU 1>, seed 0");
        assert!(directory.checks("pass").contains(&"sizes".into()));
        let example = directory.results("fail")[0]["example"].as_str().unwrap().to_owned();
        assert!(example.contains(source), "{example}");
        directory.write("example.py", example + "print(x1.device)");
        directory.execute("python3", "example.py").expect(0, "<GPU 1>");
    }
    directory
        .run("conform --python mock --only eye --device gpu --json out.json")
        .expect(0, "<GPU 0>");
    assert!(!directory.checks("pass").is_empty());
}

#[test]
fn a_device_that_cannot_be_used_stops_the_run() {
    let Some(directory) = Directory::with_fast_module(DEVICES) else { return };
    for (name, cause) in [
        ("gpu:2", "ValueError: unheard of"),
        ("ignored", "an array made for it is on <CPU>"),
        ("void", "its arrays cannot be read"),
    ] {
        let message = format!("`mock` cannot use the device `{name}`: {cause}");
        directory.judge(&format!("--device {name}")).expect(2, &message);
    }
    directory.judge("--dtype int8").expect(2, "no dtype that is named can be checked");
}

#[test]
fn list_names_functions_by_name_chapter_or_pattern() {
    let names = |arguments: &str| -> Vec<String> {
        let lines = Directory::new().run(arguments).stdout;
        lines.lines().map(|line| line.split(' ').next().unwrap().into()).collect()
    };
    let all = names("list");
    let checked = xparray::conformance::functions().map(|function| function.name);
    let known: BTreeSet<_> =
        checked.chain(xparray::dynamic::functions().map(|x| x.name())).collect();
    assert_eq!(all.len(), known.len());
    assert!(all.iter().all(|name| known.contains(name.as_str())));
    assert_eq!(names("list extra.log*"), ["extra.logsumexp"]);
    assert_eq!(names("list linear_algebra"), ["matmul", "matrix_transpose", "tensordot", "vecdot"]);
    assert_eq!(names("list linalg.svd*,add"), ["add", "linalg.svd", "linalg.svdvals"]);
}

#[test]
fn usage_problems_are_named() {
    let directory = Directory::new();
    directory.write("known.txt", "add\n");
    for (arguments, message) in [
        ("--only add,linalg.sdv", "`linalg.sdv`; the nearest name is `linalg.svd`"),
        ("--only svd", "the nearest name is `linalg.svd`"),
        ("--only ,", "no function is named"),
        ("--dtype int8,flaot32", "unknown dtype `flaot32`; the nearest name is `float32`"),
        ("--device tpu", "is not a device"),
        ("--device cuda:99", "error: "),
        ("--shard 0/2", "from 1 to N"),
        ("--jobs 0", "invalid value '0'"),
        ("--api-version 2021.12", "one of 2022.12, 2023.12, 2024.12, 2025.12"),
        ("--only add --skip a*", "leaves no function"),
        ("--seed many", "invalid value 'many'"),
        ("--python mock --timeout 0", "a positive number"),
        ("--python mock --interpreter ./absent", "cannot start the interpreter `./absent`"),
        ("--json absent/out.json", "cannot write `absent/out.json`"),
        ("--known-failures absent.txt", "cannot read `absent.txt`"),
        ("--known-failures known.txt --html ./known.txt", "two purposes"),
    ] {
        directory.run(&format!("conform {arguments}")).expect(2, message);
    }
    assert_eq!(directory.read("known.txt"), "add\n");
}

#[test]
fn a_wrong_line_of_known_failures_is_named() {
    let directory = Directory::new();
    for (line, message) in [
        ("mulitply", "known.txt:2: unknown function `mulitply`; the nearest name is `multiply`"),
        ("add random flaot32", "unknown dtype `flaot32`; the nearest name is `float32`"),
        ("add is wrong on Arm", "a comment starts with `#`"),
    ] {
        directory.write("known.txt", format!("# A comment.\n{line}\n"));
        directory.run("conform --known-failures known.txt").expect(2, message);
    }
}

#[test]
fn start_up_problems_are_named() {
    let Some(directory) = Directory::with_module("") else { return };
    directory.write("raises.py", "raise RuntimeError('no device')");
    directory.write("dies.py", "import os; print('giving up'); os._exit(3)");
    for (module, message) in [
        ("absent", "No module named 'absent'"),
        ("raises", "RuntimeError: no device"),
        ("dies", "giving up"),
        ("math", "`math` is not an Array API namespace"),
    ] {
        directory.run(&format!("conform --python {module}")).expect(2, message);
    }
}

#[test]
fn a_minimal_library_passes_whatever_it_prints_or_reads() {
    let chatty = "
print('importing')
def diagonal(x, **keywords):
    print('x' * 100_000, sys.stdin.read())
    os.write(1, bytes(range(256)))
    return correct(x, **keywords)
";
    let Some(directory) = Directory::with_module(chatty) else { return };
    directory.judge("").expect(0, "mock 1.0, seed 0");
    assert!(directory.checks("pass").contains(&"sizes".into()));
    assert!(directory.checks("skip").contains(&"layouts".into()));
}

#[test]
fn a_failure_is_repeatable_and_its_example_runs() {
    let ignores_offset = "
def diagonal(x, offset=0):
    if offset:
        raise ValueError(f'no offsets for {x}')
    return correct(x)
";
    let Some(directory) = Directory::with_fast_module(ignores_offset) else { return };
    let first = directory.judge("--seed 5");
    first.expect(1, "shapes float64  # standard: refused a valid call");
    first.expect(1, "; 1 cause");
    let json = directory.read("out.json");
    assert_eq!(directory.judge("--seed 5").stdout, first.stdout);
    assert_eq!(directory.read("out.json"), json);

    directory.write("example.py", directory.results("fail")[0]["example"].as_str().unwrap());
    directory.execute("python3", "example.py").expect(1, "ValueError: no offsets");
}

#[test]
fn the_run_goes_on_after_a_crash_or_a_hang() {
    for (statement, arguments, message) in [
        ("print('last words'); os._exit(9)", "", "last words"),
        ("sys.exit(0)", "", "crashed: SystemExit"),
        ("time.sleep(600)", "--timeout 5", "did not answer in time"),
    ] {
        let source = format!(
            "def diagonal(x, **keywords):\n if x.shape == (2, 3, 0):\n  {statement}\n \
             return correct(x, **keywords)"
        );
        let Some(directory) = Directory::with_fast_module(&source) else { return };
        directory.judge(arguments).expect(1, message);
        assert_eq!(directory.checks("fail")[0], "empty");
        assert!(directory.checks("pass").contains(&"sizes".into()));
    }
}

#[test]
fn what_is_missing_is_reported_once() {
    let Some(directory) = Directory::with_fast_module("def diagonal(x): return correct(x)") else {
        return;
    };
    directory.judge("").expect(1, "the keyword `offset` is missing");
    assert_eq!(directory.checks("fail"), ["keyword-offset"]);
    assert!(directory.checks("pass").contains(&"shapes".into()));

    directory.run("conform --python mock --only linalg.det,fft.fft --json out.json").expect(1, "");
    assert_eq!(directory.checks("fail"), ["exists"]);
    assert_eq!(directory.results("skip")[0]["function"], "fft.fft");
}

#[test]
fn a_changed_argument_is_blamed_on_whoever_changed_it() {
    let mutating = "
def diagonal(x, **keywords):
    result = correct(x, **keywords)
    x.flat.reverse()
    return result
";
    let Some(directory) = Directory::with_fast_module(mutating) else { return };
    directory.judge("").expect(1, "the argument x1 was changed");

    let bad_views = "
diagonal = correct
def permute_dims(x, axes):
    return Array(x.flat, [x.shape[axis] for axis in axes])
";
    Directory::with_fast_module(bad_views).unwrap().judge("").expect(0, " 0 failed");
}

#[test]
fn text_from_the_subject_is_escaped() {
    let hostile = r#"
__version__ = "<b>&"
def diagonal(x, **keywords):
    raise ValueError('<script>"]]>\x1b[2J\x00\udc80')
"#;
    let Some(directory) = Directory::with_fast_module(hostile) else { return };
    let run = directory.judge("--junit out.xml --html out.html");
    run.expect(1, r#"<script>"]]>\u{1b}[2J\u{0}"#);
    assert!(directory.results("fail")[0]["actual"].as_str().unwrap().contains("\x1b[2J\0"));
    for page in ["out.xml", "out.html"].map(|name| directory.read(name)) {
        assert!(page.contains("&lt;script&gt;&quot;]]&gt;") && page.contains("&lt;b&gt;&amp;"));
        assert!(!page.contains("<script") && !page.contains(['\x1b', '\0']));
    }
    let parse =
        "import xml.etree.ElementTree as E; print(E.parse('out.xml').find('.//failure').attrib)";
    directory.write("parse.py", parse);
    directory.execute("python3", "parse.py").expect(0, r#"<script>"]]>"#);
}

#[test]
fn known_failures_are_read_as_people_write_them() {
    let Some(directory) = Directory::with_fast_module(WRONG_WHEN_EMPTY) else { return };
    let utf16 = "\u{feff}linalg.diagonal\tempty\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    for content in [
        b"linalg.diagonal".to_vec(),
        b"\xef\xbb\xbf\"linalg.diagonal\", Empty, FLOAT64 # caf\xe9\r\n\r\n".to_vec(),
        b"linalg.* float*".to_vec(),
        b"FAIL linalg.diagonal empty float64  # standard: expected shape".to_vec(),
        utf16.collect(),
    ] {
        directory.write("known.txt", content);
        directory.judge("--known-failures known.txt").expect(0, "0 failed, 1 known");
        assert_eq!(directory.results("fail")[0]["known"], true);
    }
}

#[test]
fn known_failures_that_excuse_nothing_are_pointed_out() {
    let Some(directory) = Directory::with_fast_module(WRONG_WHEN_EMPTY) else { return };
    let lines = ["emtpy", "shapes", "sizes ?", "empty float32"];
    directory.write("known.txt", lines.map(|rest| format!("linalg.diagonal {rest}\n")).concat());
    let run = directory.judge("--known-failures known.txt");
    run.expect(1, "known.txt:1: no check is named `emtpy`; the nearest name is `empty`");
    run.expect(1, "known.txt:2: this did not fail");
    assert!(!run.stderr.contains("known.txt:3"));
}

#[test]
fn shards_divide_the_functions_that_are_not_skipped() {
    let directory = Directory::new();
    let functions = |shard: &str| {
        let chosen = "--only data_type --skip astype,result_type --quick --jobs 1 --json out.json";
        directory.run(&format!("conform {chosen} --shard {shard}")).expect(0, "0 failed");
        let results = directory.results("pass");
        BTreeSet::from_iter(results.iter().map(|x| x["function"].as_str().unwrap().to_owned()))
    };
    assert!(functions("1/3").iter().eq(["can_cast", "isdtype"]));
    assert!(functions("2/3").iter().eq(["finfo"]));
    assert!(functions("3/3").iter().eq(["iinfo"]));
}

#[test]
fn written_known_failures_have_a_line_for_each_cause_and_excuse_no_other() {
    let two_faults = "
def diagonal(x, offset=0):
    if offset < 0:
        raise ValueError(f'no offset of {offset}')
    return correct(x, offset=offset) if x.flat or offset else zeros([1])
";
    let Some(directory) = Directory::with_fast_module(two_faults) else { return };
    directory.judge("--write-known-failures known.txt").expect(1, "; 2 causes");
    let known = directory.read("known.txt");
    assert_eq!(known.lines().filter(|line| !line.starts_with('#')).count(), 2, "{known}");
    let excused = directory.judge("--known-failures known.txt");
    excused.expect(0, "0 failed");
    assert!(!excused.stderr.contains("known.txt"), "{}", excused.stderr);

    let third = "\nfaulty = diagonal\n\
        diagonal = lambda x, **keywords: zeros([1]) if x.shape == (7, 8) else faulty(x, **keywords)";
    directory.write("mock.py", [LIBRARY, TOLIST, two_faults, third].concat());
    directory.judge("--known-failures known.txt").expect(1, "FAIL linalg.diagonal sizes");
}

#[test]
fn a_run_that_judges_nothing_does_not_pass() {
    let unreadable = "
def diagonal(x, **keywords):
    return Array([], [None])
";
    let Some(directory) = Directory::with_fast_module(unreadable) else { return };
    let run = directory.judge("");
    run.expect(2, "NOT JUDGED linalg.diagonal: the result is lazy");
    assert!(directory.read("out.json").contains("\"unjudged\": [\n    \"linalg.diagonal\""));
    directory.run("conform --python mock --only fft.fft").expect(0, "NOT JUDGED fft.fft");
}

#[cfg(unix)]
#[test]
fn an_interrupted_run_writes_what_it_has() {
    let interrupting = "
import signal
def diagonal(x, **keywords):
    if x.shape == (2, 3, 0) and not os.path.exists('sent'):
        open('sent', 'w').close()
        os.kill(os.getppid(), signal.SIGINT)
        time.sleep(2)
    return correct(x, **keywords)
";
    let Some(directory) = Directory::with_fast_module(interrupting) else { return };
    directory.write("known.txt", "add\n");
    directory.judge("--write-known-failures known.txt").expect(130, "; interrupted");
    assert_eq!(directory.checks("pass"), ["shapes"]);
    assert_eq!(directory.checks("skip"), ["interrupted"]);
    assert_eq!(directory.read("known.txt"), "add\n");
}

#[cfg(unix)]
#[test]
fn a_report_that_cannot_be_written_whole_leaves_the_old_one() {
    let directory = Directory::new();
    directory.write("old.json", "{}");
    let conform = "conform --only logical_not --json old.json --html new.html";
    let program = env!("CARGO_BIN_EXE_xparray");
    directory.write("full.sh", format!("trap '' XFSZ; ulimit -f 1; exec '{program}' {conform}"));
    directory.execute("sh", "full.sh").expect(2, "cannot write `old.json`");
    assert_eq!(directory.read("old.json"), "{}");
    assert_eq!(fs::read_dir(&directory.0).unwrap().count(), 2);

    directory.run("conform --only logical_not --json /dev/stdout").expect(0, "\"results\"");
}
