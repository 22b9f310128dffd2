//! Transposes, diagonals and traces, which take matrices of any dtype.

use proptest::collection::vec;

use super::dots::dots;
use crate::conformance::references::prelude::*;

pub(crate) fn transposing(name: &str) -> Definition {
    checks(define(name, |_, call| exactly(arrays::transposed(call.array(0))?)), Fill::Awkward, &[])
}

pub(crate) fn diagonal_and_trace() -> Vec<Definition> {
    let offsets = &[0, 1, -1, 2, -3, 9, -9];
    vec![
        checks(
            define("linalg.diagonal", |_, call| exactly(diagonals(call)?)),
            Fill::Awkward,
            offsets,
        ),
        checks(define("linalg.trace", trace), Fill::Moderate, offsets)
            .cases("dtype-keyword", dtype_keyword)
            .cases("special-cases", special_cases),
    ]
}

fn diagonals(call: &Call) -> Result<HostArray, Expected> {
    let x = call.array(0);
    let [batch @ .., rows, columns] = x.shape() else { return Err(our_error()) };
    let offset = call.scalar("offset").map_or(0, Scalar::int);
    let (top, left) = ((-offset).max(0) as usize, offset.max(0) as usize);
    let length = rows.saturating_sub(top).min(columns.saturating_sub(left));
    let flattened = reshaped(x, &[batch, &[rows * columns]].concat());
    let positions = Vec::from_iter((0..length).map(|i| (top + i) * columns + left + i));
    Ok(arrays::selected(&flattened, batch.len(), &positions))
}

fn trace(cx: &Context, call: &Call) -> Expectation {
    let terms = diagonals(call)?;
    let dtype = call.dtype("dtype").unwrap_or(cx.result_dtype(terms.dtype()));
    let ones = ArrayD::from_elem(&terms.shape()[terms.ndim() - 1..], Scalar::Int(1));
    let sums =
        dots(cx, dtype, &terms.to_ndarray(|x| x.cast(dtype)), &ones).ok_or_else(our_error)?;
    Ok(Expected::array(dtype, sums))
}

fn checks(definition: Definition, fill: Fill, offsets: &'static [i64]) -> Definition {
    let each = move |g: &mut Cases, shapes: &[&[usize]], layouts: &[Layout]| {
        for shape in shapes {
            let calls = with_each(g.call().arg(g.array(shape, fill)), "offset", offsets.to_vec());
            calls.iter().for_each(|call| g.push_in(layouts, call));
        }
    };
    definition
        .cases("shapes", move |g| {
            let shapes: &[&[usize]] = &[&[3, 3], &[2, 5], &[5, 2], &[3, 3, 3], &[2, 1, 4, 3], &[3]];
            each(g, shapes, &[Layout::Contiguous]);
        })
        .cases("empty", move |g| each(g, &[&[0, 3], &[2, 3, 0], &[0, 2, 2]], &[Layout::Contiguous]))
        .cases("layouts", move |g| each(g, &[&[2, 4, 5]], &Layout::ALL[1..]))
        .cases("sizes", move |g| {
            let tails = TAILS[..17].iter().map(|&n| vec![n, n + 1]);
            for shape in tails.chain([vec![727, 733], vec![4099, 3, 3]]) {
                g.push(g.call().arg(g.array(&shape, fill)));
            }
        })
        .drawn(move |cx| {
            let call = cx.call();
            let x = strategies::array(cx.dtype, vec(1..6usize, 2..5), fill);
            (x, -5..6i64).prop_map(move |(x, offset)| {
                call.clone().arg(x).maybe("offset", (!offsets.is_empty()).then_some(offset))
            })
        })
}

/// The sums overflow an 8-bit dtype, unless it is widened first.
fn dtype_keyword(g: &mut Cases) {
    let x = g.array(&[2, 4, 4], Fill::Uniform(70.0, 120.0));
    let keeps_values =
        |dtype: &DType| g.dtype.kind() != Kind::Complex || dtype.kind() == Kind::Complex;
    let dtypes: Vec<DType> = g.partners().into_iter().filter(keeps_values).collect();
    g.extend(with_each(g.call().arg(x), "dtype", dtypes));
}

/// What is off the diagonal must not reach the sum, and 64-bit values must keep every bit.
fn special_cases(g: &mut Cases) {
    let x = g.array(&[3, 3], Fill::Whole(1, 3));
    let specials: Vec<Scalar> = match g.dtype.is_float() {
        true => [f64::NAN, f64::INFINITY].map(Scalar::from).into(),
        false => vec![(g.dtype.int_range().1 - 8).into()],
    };
    for special in specials {
        (0..9).for_each(|position| g.push(g.call().arg(x.with(position, special))));
    }
}
