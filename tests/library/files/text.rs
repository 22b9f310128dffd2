//! Tables of text, as people save and type them.

use std::fs;

use proptest::prelude::*;
use xparray::io::{Dataset, Table};
use xparray::stream::{self, RunningStats, Source};
use xparray::{self as xp, Array, DType, DynArray, array};

use super::{assert_refused, sample, scratch};
use crate::support::cases;

const NAN: f64 = f64::NAN;

fn open(text: impl AsRef<[u8]>, options: &Table) -> xp::Result<(Vec<String>, DynArray)> {
    let (_folder, path) = scratch("x.csv");
    fs::write(&path, text).unwrap();
    let dataset = options.open(&path)?;
    Ok((dataset.column_names().to_vec(), dataset.load()?))
}

/// Compares dtype, shape and every digit, with NaN equal to itself.
#[track_caller]
fn assert_reads(text: &str, options: &Table, expected: impl Into<DynArray>) {
    let (_, found) = open(text, options).unwrap_or_else(|error| panic!("{text:?}: {error}"));
    assert_eq!(spelled(&found), spelled(&expected.into()), "{text:?}");
}

fn spelled(x: &DynArray) -> (DType, Vec<usize>, String) {
    let values = x.astype::<f64>().unwrap().to_vec().unwrap();
    (x.dtype(), x.shape().to_vec(), format!("{values:?}"))
}

#[track_caller]
fn assert_asks(text: &str, options: &Table, causes: &[&str]) {
    let message = open(text, options).expect_err(text).to_string();
    for cause in causes {
        assert!(message.contains(cause), "{text:?}: {message:?} lacks {cause:?}");
    }
}

#[test]
fn every_way_to_save_a_table_gives_the_same_one() -> xp::Result<()> {
    let clean = "low,high\n-3.5,1200\n8,14.25\n0.5,7\n";
    let utf16: Vec<u8> =
        format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let spellings = [
        clean.to_owned(),
        clean.trim_end().to_owned(),
        format!("\u{feff}{clean}"),
        format!("Weather in March\n{clean}"),
        format!("Weather, as measured\n\n{clean}"),
        format!("Weather 2024,\n,\n{clean},\n,\n"),
        format!("# made by a logger\n{clean}# the end\n"),
        format!("# {clean}"),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace('\n', "\n\n"),
        clean.replace('\n', ",\n"),
        clean.replace(',', " , "),
        clean.replace(',', ";"),
        clean.replace(',', "\t"),
        clean.replace(',', "|"),
        clean.replace(',', "   "),
        clean.replace(',', ";").replace('.', ","),
        clean.replace(',', "\t").replace('.', ",").replace("1200", "1.200"),
        clean.replace("1200", "\"1,200\"").replace('-', "−"),
        clean.replace("1200", "+1.2E3"),
        "\"low\",\"high\"\n\"-3.5\",\"1200\"\n\"8\",\"14.25\"\n\"0.5\",\"7\"\n".to_owned(),
        ",low,high\n0,-3.5,1200\n1,8,14.25\n2,0.5,7\n".to_owned(),
        " low high\n0 -3.5 1200\n1 8 14.25\n2 0.5 7\n".to_owned(),
        "low,high\n0,-3.5,1200\n1,8,14.25\n2,0.5,7\n".to_owned(),
        ",,low,high\n1,1,-3.5,1200\n1,2,8,14.25\n2,1,0.5,7\n".to_owned(),
        "\"low\" \"high\"\n\"1\" -3.5 1200\n\"2\" 8 14.25\n\"3\" 0.5 7\n".to_owned(),
    ];
    let expected = array![[-3.5, 1200.0], [8.0, 14.25], [0.5, 7.0]].into_dyn();
    for bytes in spellings.map(String::into_bytes).into_iter().chain([utf16]) {
        let text = String::from_utf8_lossy(&bytes).into_owned();
        let found = open(bytes, &Table::new()).unwrap_or_else(|error| panic!("{text:?}: {error}"));
        assert_eq!(
            found,
            (vec!["low".to_owned(), "high".to_owned()], expected.clone()),
            "{text:?}"
        );
    }
    Ok(())
}

#[test]
fn no_row_of_values_is_taken_for_a_header_or_dropped() {
    let plain = Table::new();
    assert_reads("1,2\n3,4\n", &plain, array![[1i64, 2], [3, 4]]);
    assert_reads("7\n", &plain, array![7i64]);
    assert_reads("1.5 2.5 3.5\n", &plain, array![[1.5, 2.5, 3.5]]);
    assert_reads(",2.5\n3,4\n", &plain, array![[NAN, 2.5], [3.0, 4.0]]);
    assert_reads("NA,NA\n3,4\n", &plain, array![[NAN, NAN], [3.0, 4.0]]);
    assert_reads("nan,inf\n3,-Infinity\n", &plain, array![[NAN, 1.0 / 0.0], [3.0, -1.0 / 0.0]]);
    assert_reads("x\n1\n\"\"\n3\n", &plain, array![1.0, NAN, 3.0]);
    assert_reads("a,b\nTrue,0\nFALSE,1\n", &plain, array![[1i64, 0], [0, 1]]);
    assert_reads("id,n\n#1,5\n#2,6\n", &plain.clone().columns(["n"]), array![[5i64], [6]]);
    assert_asks("low\nabout 3\n1.5\n", &plain, &["line 2 could be a misspelt number"]);
    assert_reads("PM2.5\n1.5\n", &plain, array![1.5]);
    assert_asks("1,oops\n3,4\n5,6\n", &plain, &["line 1, column 2", "`header`"]);
    assert_asks("a,b\n1,2\nx,y\n5,6\n", &plain, &["line 3, column 1 (\"a\")"]);
}

#[test]
fn no_label_or_name_is_taken_for_a_value() {
    let (plain, named, unnamed) =
        (Table::new(), Table::new().header(true), Table::new().header(false));
    let (column, square) = (array![1.5, 2.5], array![[1.5, 2.5], [3.5, 4.5]]);
    assert_reads("\"x\"\n\"1\" 1.5\n\"2\" 2.5\n", &plain, column.clone());
    assert_reads("     x\n0  1.5\n1  2.5\n", &plain, column.clone());
    assert_reads(",,x\n1,1,1.5\n1,2,2.5\n", &plain, column.clone());
    assert_reads(",400,500\n0,1.5,2.5\n1,3.5,4.5\n", &plain, square.clone());
    assert_reads(",0.25,0.75\nMon,1.5,2.5\nTue,3.5,4.5\n", &plain, square.clone());
    for (text, expected) in [
        ("x\n0,1.5\n1,2.5\n", &column),
        ("0\n1.5\n2.5\n", &column),
        ("<0.1\n1.5\n2.5\n", &column),
        ("a b\n1 1.5 2.5\n2 3.5 4.5\n", &square),
        ("400,500\n1.5,2.5\n3.5,4.5\n", &square),
        ("\"0.7\",\"0.2\"\n1.5,2.5\n3.5,4.5\n", &square),
    ] {
        assert_asks(text, &plain, &["line 1 could be", "`header`"]);
        assert_reads(text, &named, expected.clone());
    }
    assert_reads("My data\n1 5 6\n2 7 8\n", &unnamed, array![[1i64, 5, 6], [2, 7, 8]]);
    assert_reads("Rain\n2001,1.5\n2002,2.5\n", &plain, array![[2001.0, 1.5], [2002.0, 2.5]]);
    assert_reads("0\n0.5\n1\n", &plain, array![0.0, 0.5, 1.0]);
    assert_asks(",x,x\n,10,50\n0,1.5,2.5\n1,3.5,4.5\n", &plain, &["line 1 and line 2"]);
    assert_asks(",a,b\nx,1,2\ny,3,4\nAll,4,6\n", &plain, &["line 4", "`rows` to 2"]);
    assert_asks("a\n-1,32\n\"\"\n2,44\n", &plain, &["`decimal`"]);
}

#[test]
fn what_is_ambiguous_names_the_option_that_settles_it() {
    let table = Table::new;
    for (text, cause, options, expected) in [
        ("a;b\n1,234;5\n", "`decimal`", table().decimal(','), array![[1.234, 5.0]].into_dyn()),
        ("a;b\n1.234;5\n", "`decimal`", table().decimal(','), array![[1234i64, 5]].into_dyn()),
        ("mm\n1,5\n2,25\n", "`decimal`", table().decimal(','), array![1.5, 2.25].into_dyn()),
        ("2023,2024\n0.5,2\n", "`header`", table().header(true), array![[0.5, 2.0]].into_dyn()),
        ("a,b\nm,s\n1,2\n", "`skip`", table().skip(1), array![[1i64, 2]].into_dyn()),
        ("a,b\n1,2\n3,4\nend\n", "`rows`", table().rows(2), array![[1i64, 2], [3, 4]].into_dyn()),
        ("a,b\n1,n/a\n", "`missing`", table().missing(["n/a"]), array![[1.0, NAN]].into_dyn()),
        ("a,b\nx,1\n", "`columns`", table().columns(["B"]), array![[1i64]].into_dyn()),
    ] {
        assert_asks(text, &table(), &["line ", cause]);
        assert_reads(text, &options, expected);
    }
    assert_asks(",low,rain\n-,-,mm\n0,1.5,2\n", &table(), &["line 1 and line 2"]);
    let (sales, sold) = ("item,sold\ntea,2\nrice,3\nTotal,5\n", table().columns(["sold"]));
    assert_asks(sales, &sold, &["line 4", "`rows` to 2"]);
    assert_reads(sales, &sold.rows(2), array![[2i64], [3]]);
}

#[test]
fn a_fault_is_found_at_its_line_and_column() {
    let plain = Table::new();
    assert_asks("t\r\n\r\na,b\r\n1,2\r\n3,x\r\n", &plain, &["line 5, column 2 (\"b\") has \"x\""]);
    assert_asks("a,b\n\"x\ny\",1\nz,?\n", &plain.clone().columns(["b"]), &["line 4, column 2"]);
    assert_asks("a,b\n1,2\n3,4\n5,6,7\n", &plain, &["line 4 has 3 cells"]);
    assert_asks("a,b\n1,2\n3,4\n5\n", &plain, &["line 4 has 1 cells"]);
    assert_asks("a,b\n1,2\n3,\"4\n5,6\n", &plain.clone().separator(','), &["line 3 opens a quote"]);
    assert_asks("a;b\n1.5;2,5\n", &plain, &["line 2, column 2", "another decimal mark"]);
    assert_asks("a,b\n", &plain, &["no numbers"]);
    assert_asks(
        "a,A\n1,2\n",
        &plain.clone().columns(["c"]),
        &["no column \"c\", only \"a\", \"A\""],
    );
    assert_asks("a,a\n1,2\n", &plain.clone().columns(["a"]), &["columns 1 and 2"]);
    assert_asks("1,2\n", &plain.clone().separator('é'), &["cannot be the separator"]);
    let binary = sample("plain.npy");
    assert_refused(plain.skip(1).open(&binary), &binary, "not text");
}

#[test]
fn no_integer_is_rounded() -> xp::Result<()> {
    let odd = (1i64 << 53) + 1;
    assert_eq!(open(format!("{odd}\n-1\n"), &Table::new())?.1, array![odd, -1].into_dyn());
    assert_eq!(open(format!("{}\n", u64::MAX), &Table::new())?.1, array![u64::MAX].into_dyn());
    assert_asks(&format!("{odd},0.5\n"), &Table::new(), &["line 1, column 1", "would round"]);
    assert_asks(&format!("{odd},\n1,2\n"), &Table::new(), &["would round", "load_masked"]);
    Ok(())
}

#[test]
fn a_long_table_is_judged_by_all_its_rows_and_read_in_any_order() -> xp::Result<()> {
    let (_folder, path) = scratch("long.csv");
    let rows: String = (0..50_000).map(|row| format!("{row},{}\n", row % 7)).collect();
    fs::write(&path, format!("n,day\n{rows}0.5,\n")).unwrap();
    let dataset: Dataset = xp::io::open(&path, None)?;
    assert_eq!((dataset.shape(), dataset.dtype()), (&[50_001, 2][..], DType::Float64));
    for index in [2, 0, 2, 1] {
        let slab = dataset.slab(index)?;
        let first = slab.values().astype::<f64>()?.to_vec()?[0];
        assert_eq!(first, slab.start()[0] as f64);
    }
    let stats = stream::reduce(&dataset, RunningStats::per_column())?.unwrap();
    assert_eq!(stats.count.to_vec()?, [50_001, 50_000]);
    assert_eq!(stats.sum, array![1_249_975_000.5, 149_997.0]);
    assert_eq!(xp::io::open(&path, "DAY")?.dtype(), DType::Int64);

    fs::write(&path, "n,day\n1,2\n").unwrap();
    assert_refused(dataset.load(), &path, "truncated");
    Ok(())
}

#[test]
fn the_extension_picks_the_separator() -> xp::Result<()> {
    for (file, text) in [
        ("x.csv", "0.1,-2.0\n1e300,NaN\n"),
        ("x.TSV", "0.1\t-2.0\n1e300\tNaN\n"),
        ("x.txt", "0.1 -2.0\n1e300 NaN\n"),
    ] {
        let (_folder, path) = scratch(file);
        xp::io::save(&path, array![[0.1, 1e300], [-2.0, NAN]].t()?)?;
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
    Ok(())
}

#[test]
fn names_stay_text_in_a_spreadsheet_and_come_back() -> xp::Result<()> {
    let (_folder, path) = scratch("x.csv");
    let names = ["=1+1", "@x", "2024", "'=a", "NA", "# n", "a,\"b\"", "it's"];
    xp::io::save_all(&path, names.map(|name| (name, array![1u8])))?;
    assert_eq!(
        fs::read_to_string(&path).unwrap(),
        "'=1+1,'@x,'2024,''=a,'NA,'# n,\"a,\"\"b\"\"\",it's\n1,1,1,1,1,1,1,1\n"
    );
    assert_eq!(xp::io::open(&path, None)?.column_names(), names);
    Ok(())
}

#[test]
fn what_text_cannot_hold_is_refused() -> xp::Result<()> {
    let (folder, path) = scratch("x.csv");
    assert_refused(xp::io::save(&path, array![[[1]]]), &path, "two axes");
    assert_refused(xp::io::save(&path, Array::from_fn([0, 3], |_| 1)?), &path, "empty shape");
    assert_refused(xp::io::save(&path, array![xp::Complex::new(1.0, 2.0)]), &path, "complex");
    let uneven = [("a", array![1]), ("b", array![1, 2])];
    assert_refused(xp::io::save_all(&path, uneven), &path, "one length");
    assert_eq!(fs::read_dir(folder).unwrap().count(), 0);
    Ok(())
}

/// Any bits, and the numbers that could pass for years, labels or groups of thousands.
fn cell() -> impl Strategy<Value = f64> {
    let whole = prop_oneof![0..4, 2020..2024].prop_map(f64::from);
    let three_decimals = (0..9999).prop_map(|thousandths| f64::from(thousandths) / 1000.0);
    prop_oneof![any::<u64>().prop_map(f64::from_bits), whole, three_decimals, Just(NAN), Just(-0.0)]
}

proptest! {
    #![proptest_config(cases(1000))]

    #[test]
    fn what_is_saved_comes_back_to_the_last_digit(
        file in prop::sample::select(vec!["x.csv", "x.tsv", "x.txt"]),
        (rows, width) in (1..5usize, 1..5usize),
        cells in prop::collection::vec(cell(), 16),
        are_integers in any::<bool>(),
    ) {
        let shape = if width == 1 { vec![rows] } else { vec![rows, width] };
        let floats = Array::from_vec(shape, cells[..rows * width].to_vec())?;
        let x = if are_integers { floats.astype::<i64>()?.into_dyn() } else { floats.into_dyn() };
        let (_folder, path) = scratch(file);
        xp::io::save(&path, &x)?;
        prop_assert_eq!(spelled(&xp::io::load(&path)?), spelled(&x));
    }

    #[test]
    fn any_text_gives_values_or_a_message(text in "([0-9]{1,4}|[,;\t .\"#\r\n-]|\n|a|NA){1,30}") {
        if let Err(error) = open(&text, &Table::new()) {
            prop_assert!(!error.to_string().contains("gave up"), "a panic was caught: {error}");
        }
    }
}
