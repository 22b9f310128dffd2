//! The table of functions: that it is the spec's, and how arguments meet a signature.

use std::collections::BTreeMap;

use xparray::dynamic::{self, Value};
use xparray::{self as xp, DType, DynArray, ErrorKind, array, conformance, registry};

type Keywords<'a> = [(&'a str, Value<'a>)];

fn call(name: &str, positional: &[Value], keywords: &Keywords) -> xp::Result<Value<'static>> {
    dynamic::find(name).unwrap().call(positional, keywords)
}

fn matrix() -> DynArray {
    array![[4.0, 1.0, -2.0], [1.0, 3.0, 0.5], [-2.0, 0.5, 9.0]].into_dyn()
}

#[test]
fn the_table_and_the_spec_name_the_same_functions_and_parameters() {
    let is_built = |function: &conformance::Function| match function.chapter {
        "array_object" | "namespace" => false,
        _ if function.name.starts_with("linalg.") => cfg!(feature = "linalg"),
        "fft" => cfg!(feature = "fft"),
        _ if function.name.starts_with("random.") => cfg!(feature = "random"),
        _ => true,
    };
    let mut spec: BTreeMap<_, _> =
        conformance::functions().filter(is_built).map(|entry| (entry.name, entry)).collect();
    for function in dynamic::functions() {
        let name = function.name();
        let entry = spec.remove(name).unwrap_or_else(|| panic!("spec/ has no row for {name}"));
        assert_eq!(function.signature(), entry.parameters, "{name}");
        // An operator does not say whether it is the standard's.
        let is_extra_operator = entry.chapter == "extra" && registry::find(name).is_some();
        assert!(function.chapter() == entry.chapter || is_extra_operator, "the chapter of {name}");
    }
    assert!(spec.is_empty(), "the table has no row for {:?}", spec.keys());
}

#[test]
fn arguments_go_by_position_by_keyword_or_by_default() {
    let range =
        |positional: &[Value], keywords: &[_]| call("arange", positional, keywords).unwrap();
    let expected = Value::from(array![1i64, 4]);
    assert_eq!(range(&[1.into(), 7.into(), 3.into()], &[]), expected);
    assert_eq!(range(&[1.into()], &[("step", 3.into()), ("stop", 7.into())]), expected);
    assert_eq!(range(&[2.into()], &[("dtype", DType::UInt8.into())]), array![0u8, 1].into());

    let shapes = [Value::Tuple(vec![2.into(), 1.into()]), Value::Ints([3][..].into()), 1.into()];
    assert_eq!(call("broadcast_shapes", &shapes, &[]).unwrap(), Value::Ints([2, 3][..].into()));
    assert_eq!(call("meshgrid", &[], &[("indexing", "ij".into())]).unwrap(), Value::Tuple(vec![]));
}

#[test]
fn arguments_that_do_not_fit_are_named() {
    let x = matrix();
    let x = || Value::from(&x);
    let cases: [(&str, &[Value], &Keywords, &str); 13] = [
        ("sum", &[], &[], "sum() missing 1 required positional argument: 'x'"),
        ("where", &[], &[], "3 required positional arguments: 'condition', 'x1', and 'x2'"),
        ("sum", &[x(), 0.into()], &[], "sum() takes 1 positional arguments but 2 were given"),
        ("clip", &[x(), x(), x(), x()], &[], "takes from 1 to 3 positional arguments but 4"),
        ("sum", &[], &[("x", x())], "positional-only arguments passed as keyword arguments: 'x'"),
        ("sum", &[x()], &[("axes", 0.into())], "unexpected keyword argument 'axes'"),
        ("meshgrid", &[], &[("arrays", x())], "unexpected keyword argument 'arrays'"),
        ("squeeze", &[x(), 0.into()], &[("axis", 0.into())], "multiple values for argument 'axis'"),
        ("sum", &[1.into()], &[], "sum: 'x' must be an array, not 1"),
        ("sum", &[x()], &[("axis", 0.5.into())], "a tuple of integers, or None, not 0.5"),
        ("add", &[x(), "one".into()], &[], "add: 'x2' must be an array or a number, not \"one\""),
        ("stack", &[x()], &[], "'arrays' must be a sequence with each item an array"),
        ("finfo", &[Value::None], &[], "'type' must be a dtype or an array, not None"),
    ];
    for (name, positional, keywords, message) in cases {
        let error = call(name, positional, keywords).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Value, "{error}");
        assert!(error.to_string().contains(message), "{error}");
    }
}

/// The table passes every keyword, so the suite never meets what `..` stands for in Rust.
#[test]
fn the_defaults_of_rust_are_those_of_the_table() -> xp::Result<()> {
    macro_rules! same {
        ($($($name:ident)::+ ($($argument:expr),*) $(.$field:ident)?;)*) => {$(
            let name = [$(stringify!($name)),+].join(".");
            let in_rust = xp::$($name)::+($($argument,)* ..)?$(.$field)?;
            let in_table = call(&name, &[$($argument.into()),*], &[])?;
            assert_eq!(in_table.items()[0], in_rust.into(), "{name}");
        )*};
    }
    let (x, row) = (&matrix(), &array![3.0, 1.0, 3.0].into_dyn());
    let (sorted, places) = (&xp::sort(row, ..)?, &array![[2i64], [0], [1]].into_dyn());
    let near = &(x * 1.000_009);
    same! {
        all(x); any(x); argmax(x); argmin(x); argsort(x); count_nonzero(x); cumulative_prod(row);
        cumulative_sum(row); diff(x); flip(x); isin(x, row); max(x); mean(x); min(x); prod(x);
        searchsorted(sorted, row); sort(x); std(x); sum(x); take_along_axis(x, places);
        tensordot(x, x); tril(x); triu(x); var(x); vecdot(x, x);
        extra::isclose(x, near); extra::logsumexp(x); extra::softmax(x);
        extra::allclose(x, near); extra::array_equal(x, near); extra::packbits(places);
    }
    let both = [Value::Tuple(vec![x.into(), near.into()])];
    assert_eq!(call("concat", &both, &[])?, xp::concat([x, near], ..)?.into());
    assert_eq!(call("stack", &both, &[])?, xp::stack([x, near], ..)?.into());
    let tuple = |arrays: Vec<DynArray>| Value::Tuple(arrays.into_iter().map(Value::from).collect());
    assert_eq!(call("unstack", &[near.into()], &[])?, tuple(xp::unstack(near, ..)?));
    let grid = call("meshgrid", &[row.into(), sorted.into()], &[])?;
    assert_eq!(grid, tuple(xp::meshgrid([row, sorted], ..)?));
    let line = call("linspace", &[0.0.into(), 1.0.into(), 3.into()], &[])?;
    assert_eq!(line, xp::linspace(0.0f64, 1.0, 3, ..)?.into());

    #[cfg(feature = "linalg")]
    {
        let tall = &x.slice(xp::s![.., ..2])?;
        same! {
            linalg::cholesky(x); linalg::cross(x, row); linalg::diagonal(x); linalg::matrix_norm(x);
            linalg::qr(tall).q; linalg::svd(tall).u; linalg::trace(x); linalg::vector_norm(x);
            linalg::lstsq(tall, row).x; linalg::solve_triangular(x, row);
        }
    }
    #[cfg(feature = "fft")]
    {
        let z = &xp::astype(x, DType::Complex128, ..)?;
        same! {
            fft::fft(z); fft::ifft(z); fft::fftn(z); fft::ifftn(z); fft::rfft(x); fft::irfft(z);
            fft::rfftn(x); fft::irfftn(z); fft::hfft(z); fft::ihfft(x); fft::fftfreq(5);
            fft::rfftfreq(5);
        }
    }
    Ok(())
}

#[test]
fn asarray_of_a_tuple_loses_no_value() -> xp::Result<()> {
    let of = |items: Vec<Value>| call("asarray", &[Value::Tuple(items)], &[]);
    assert_eq!(of(vec![array![-1i8].into(), array![255u8].into()])?, array![[-1i16], [255]].into());
    assert_eq!(of(vec![true.into(), 2.into(), 0.5.into()])?, array![1.0, 2.0, 0.5].into());
    assert_eq!(of(vec![])?, xp::zeros::<f64>(0, ..)?.into());
    let unpromoted = of(vec![array![i64::MAX].into(), array![1f32].into()]);
    assert_eq!(unpromoted.unwrap_err().kind(), ErrorKind::DType);
    for copied in [Value::from(1), Value::Tuple(vec![1.into()])] {
        let refusal = call("asarray", &[copied], &[("copy", false.into())]).unwrap_err();
        assert_eq!(refusal.kind(), ErrorKind::Layout);
    }
    Ok(())
}

#[test]
fn put_and_scatter_give_a_changed_copy() -> xp::Result<()> {
    let (x, indices) = (array![0, 0, 0].into_dyn(), array![2, 0, 2].into_dyn());
    let arguments = [(&x).into(), (&indices).into(), array![1, 2, 3].into()];
    assert_eq!(call("extra.put", &arguments, &[])?, array![2, 0, 3].into());
    assert_eq!(call("extra.scatter", &arguments, &[])?, array![2, 0, 4].into());
    let xor = call("extra.scatter", &arguments, &[("combine", "bitwise_xor".into())])?;
    assert_eq!(xor, array![2, 0, 2].into());
    assert_eq!(x, array![0, 0, 0].into_dyn());
    Ok(())
}
