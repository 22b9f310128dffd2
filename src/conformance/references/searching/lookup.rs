//! `searchsorted` and `where`.

use crate::conformance::references::prelude::*;

pub(super) fn definitions() -> Vec<Definition> {
    let cases = ArrayCases::new(samples::ordered, search_calls);
    let searchsorted = cases
        .checks(define("searchsorted", searchsorted))
        .cases("precision", move |g| cases.precision(g))
        .cases("lengths", search_lengths)
        .cases("sorter", |g| {
            [0, 1, 67, 4099]
                .into_iter()
                .for_each(|length| sorter(g, length, g.profile.default_index));
        })
        .once("sorter-dtypes", |g| {
            DType::ALL
                .iter()
                .filter(|dtype| dtype.is_int())
                .for_each(|&dtype| sorter(g, 100, dtype));
        })
        .cases("scalars", search_scalars)
        .cases("promotion", search_promotion)
        .float_cases("nan", move |g| cases.with(samples::unordered).short_and_long(g));
    let choose = ArrayCases::of(|g, x| {
        vec![
            g.call()
                .arg(samples::mask(g, x.shape()))
                .arg(x.clone())
                .arg(samples::awkward(g, x.shape())),
        ]
    });
    let choose = choose
        .checks(define("where", where_))
        .cases("broadcasting", where_broadcasting)
        .cases("promotion", where_promotion)
        .cases("scalars", where_scalars);
    vec![searchsorted, choose]
}

fn searchsorted(cx: &Context, call: &Call) -> Expectation {
    let dtype = common_dtype(cx, call.args())?;
    let [mut sorted, sought] = [0, 1].map(|at| arrays::operand(&call.args()[at], dtype));
    let sorter = call.get("sorter").and_then(Value::as_array);
    if sorted.ndim() != 1 || sorter.is_some_and(|sorter| sorter.shape() != sorted.shape()) {
        return Err(our_error());
    }
    if let Some(sorter) = sorter {
        let order: Vec<usize> = sorter.iter().map(|index| index.int() as usize).collect();
        if order
            .iter()
            .collect::<std::collections::BTreeSet<_>>()
            .into_iter()
            .copied()
            .ne(0..order.len())
        {
            return Err(Expected::Open);
        }
        sorted = sorted.gather(sorted.shape(), order);
    }
    let ranks: Vec<i128> = sorted.iter().map(order::rank).collect();
    if !ranks.is_sorted() {
        return Err(Expected::Open);
    }
    let after_equals = call.get("side").and_then(Value::as_str) == Some("right");
    let indices = sought.iter().map(order::rank).map(|sought| {
        ranks.partition_point(|&rank| rank < sought || after_equals && rank == sought)
    });
    let indices = HostArray::new(cx.profile.default_index, sought.shape(), indices);
    let is_open = sorted.iter().chain(sought.iter()).any(order::is_unordered);
    Ok(decided_if(is_open, Expected::exactly(indices)))
}

fn both_sides(call: Call) -> Vec<Call> {
    vec![call.clone().kw("side", "right"), call]
}

/// Looks for the array's elements among some of them, which occur once or several times.
fn search_calls(g: &Cases, x: &HostArray) -> Vec<Call> {
    let count = x.size().min(37);
    let some = x.gather(&[count], (0..count).map(|_| g.draw(0..x.size())));
    let mut calls = both_sides(g.call().arg(order::sorted(&some)).arg(x.clone()));
    if x.size() > 10_000 {
        calls.remove(x.ndim() % 2);
    }
    calls
}

fn search_lengths(g: &mut Cases) {
    for &length in sizes::tails(g).iter().chain(&[0, sizes::long(g)]) {
        let x = order::sorted(&samples::ordered(g, &[length]));
        let own =
            (0..length.min(33)).map(|i| x.get(i * (length - 1) / (length.min(33) - 1).max(1)));
        let sought = HostArray::vector(g.dtype, own.chain(samples::ordered(g, &[9]).iter()));
        let call = g.call().arg(x).arg(sought);
        g.push(call.clone().kw("side", "left"));
        g.push(call.kw("side", "right"));
    }
    // Sorted queries let a search start from the last answer.
    let x = order::sorted(&samples::scattered(g, &[1031]));
    g.extend(both_sides(g.call().arg(x.clone()).arg(x)));
    g.push(g.call().arg(samples::ties(g, &[2, 2])).arg(samples::ties(g, &[2])));
}

fn sorter(g: &mut Cases, length: usize, dtype: DType) {
    let x = samples::ordered(g, &[length]);
    let mut order: Vec<usize> = (0..length).collect();
    order.sort_by_key(|&at| order::rank(x.get(at)));
    let call = g.call().arg(x.clone()).arg(x).kw("sorter", HostArray::vector(dtype, order));
    for call in both_sides(call) {
        g.push_in(&[Layout::Contiguous, Layout::Reversed], &call);
    }
}

fn search_scalars(g: &mut Cases) {
    let x = order::sorted(&samples::ordered(g, &[37]));
    let own = [0, 18, 36].map(|at| x.get(at)).into_iter().filter(|x| x.int() <= i64::MAX.into());
    for scalar in own.chain([Scalar::Int(0), Scalar::Int(2)]) {
        g.extend(both_sides(g.call().arg(x.clone()).arg(scalar)));
    }
}

/// Values of one dtype among what they round or wrap to in the other.
fn search_promotion(g: &mut Cases) {
    for other in g.partners() {
        let theirs = samples::promotable(g, other, samples::PROMOTABLE);
        let usable = |x: &Scalar| {
            let rounded = x.cast(g.dtype);
            !order::is_unordered(rounded) && samples::normal(g, rounded) == rounded
        };
        let theirs = HostArray::vector(other, theirs.iter().filter(usable));
        let own = cast(&theirs, g.dtype);
        for (sorted, sought) in [(&own, &theirs), (&theirs, &own)] {
            let call = g.call().arg(order::sorted(sorted)).arg(sought.clone());
            g.extend(both_sides(call));
        }
    }
}

fn where_(cx: &Context, call: &Call) -> Expectation {
    let dtype = common_dtype(cx, &call.args()[1..])?;
    let [yes, no] = [1, 2].map(|at| arrays::operand(&call.args()[at], dtype));
    let shape = arrays::broadcast([call.array(0), &yes, &no])?;
    let [holds, yes, no] = [call.array(0), &yes, &no].map(|x| x.broadcast(&shape).bits());
    let chosen = ndarray::Zip::from(&holds).and(&yes).and(&no);
    let chosen = chosen.map_collect(|&holds, &yes, &no| if holds != 0 { yes } else { no });
    exactly(HostArray::from_bits(dtype, &chosen))
}

fn where_broadcasting(g: &mut Cases) {
    let triples: [[&[usize]; 3]; 5] = [
        [&[], &[19], &[19]],
        [&[], &[], &[37]],
        [&[5, 1], &[19], &[2, 1, 1]],
        [&[0], &[1], &[3, 1]],
        [&[2], &[3], &[3]],
    ];
    for mut shapes in triples {
        for _ in 0..3 {
            let [yes, no] = [1, 2].map(|at| samples::awkward(g, shapes[at]));
            g.push(g.call().arg(samples::mask(g, shapes[0])).arg(yes).arg(no));
            shapes.rotate_left(1);
        }
    }
    for holds in [false, true] {
        let [yes, no] = [(); 2].map(|()| samples::awkward(g, &[67]));
        g.push(g.call().arg(samples::constant(DType::Bool, &[67], holds)).arg(yes).arg(no));
    }
}

fn where_promotion(g: &mut Cases) {
    let rows = HostArray::new(DType::Bool, &[2, 1], [true, false]);
    for other in g.partners() {
        let [own, theirs] =
            [g.dtype, other].map(|dtype| samples::promotable(g, dtype, samples::PROMOTABLE));
        g.push(g.call().arg(rows.clone()).arg(own.clone()).arg(theirs));
        // A 0-d array promotes like any other.
        g.push(g.call().arg(rows.clone()).arg(own).arg(g.array_of(other, &[], Fill::Moderate)));
    }
}

fn where_scalars(g: &mut Cases) {
    let condition = HostArray::vector(DType::Bool, [true, false, true]);
    for scalar in samples::scalars(g) {
        let x = samples::awkward(g, &[3]);
        g.push(g.call().arg(condition.clone()).arg(x.clone()).arg(scalar));
        g.push(g.call().arg(condition.clone()).arg(scalar).arg(x));
    }
}
