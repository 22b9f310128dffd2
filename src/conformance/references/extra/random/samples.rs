//! `random.permutation` and `random.choice`.

use std::collections::HashSet;

use super::philox::Words;
use super::{refuse_unless, seeded, seeds, size};
use crate::conformance::model::power_of_two;
use crate::conformance::references::prelude::*;

pub(crate) fn permutation() -> Definition {
    let definition = define("random.permutation", |_, call| {
        let length = population(call)?.1;
        members(call, &[length], &order(call, length)?)
    });
    arrays_of(definition, |g, call| vec![seeded(g, call)]).once("counts", |g| {
        // Keys start to tie at about 65,536 members.
        for count in TAILS.into_iter().chain([0, 300_007, LARGE]) {
            g.push(seeded(g, g.call().arg(count)));
        }
    })
}

pub(crate) fn choice() -> Definition {
    let definition = define("random.choice", |_, call| {
        let shape = size(call)?.unwrap_or_default();
        members(call, &shape, &sample(call, population(call)?.1, shape.iter().product())?)
    });
    let calls = |g: &Cases, call: Call| {
        let few = call.clone().kw("size", 2).kw("replace", false);
        Vec::from([call.clone(), call.kw("size", vec![2, 3]), few].map(|call| seeded(g, call)))
    };
    arrays_of(definition, calls).once("counts", counts).once("weights", weights)
}

/// Adds the checks of every kind of population, given the calls to make of each.
fn arrays_of(definition: Definition, calls: fn(&Cases, Call) -> Vec<Call>) -> Definition {
    let arrays = move |g: &mut Cases| {
        for shape in [&[][..], &[0], &[1], &[67], &[3, 0], &[5, 18], &[3, 4, 5]] {
            let x = g.array(shape, if shape.is_empty() { Fill::Moderate } else { Fill::Awkward });
            let along = with_each(g.call().arg(x), "axis", [-1, 1, 3]);
            for call in Vec::from_iter(along.into_iter().flat_map(|call| calls(g, call))) {
                g.push_in(&[Layout::Contiguous, g.pick(&Layout::ALL[1..])], &call);
            }
        }
    };
    definition.cases("layouts", arrays).once("arguments", move |g| {
        seeds(g, g.call().arg(100));
        for odd in [Value::from(-1), 2.5.into(), true.into(), (1i128 << 63).into()] {
            g.extend(calls(g, g.call().arg(odd)));
        }
    })
}

/// The axis and the number of members.
fn population(call: &Call) -> Result<(usize, usize), Expected> {
    let (given, axis) = (&call.args()[0], integer(call, "axis").unwrap_or(0));
    if let Some(x) = given.as_array().filter(|x| x.ndim() > 0) {
        return axes::one(axis, x.ndim()).map(|axis| (axis, x.shape()[axis]));
    }
    match given.as_scalar().unwrap_or_else(|| call.array(0).get(0)) {
        Scalar::Int(count @ 0..=0x7fff_ffff_ffff_ffff) => Ok((axes::one(axis, 1)?, count as usize)),
        _ => Err(Expected::Refusal),
    }
}

fn members(call: &Call, shape: &[usize], positions: &[usize]) -> Expectation {
    let (axis, _) = population(call)?;
    exactly(match call.args()[0].as_array() {
        Some(x) if x.ndim() > 0 => {
            let shape = [&x.shape()[..axis], shape, &x.shape()[axis + 1..]].concat();
            reshaped(&arrays::selected(x, axis, positions), &shape)
        }
        count => {
            let dtype = count.map_or(DType::Int64, HostArray::dtype);
            HostArray::new(dtype, shape, positions.iter().copied())
        }
    })
}

fn order(call: &Call, length: usize) -> Result<Vec<usize>, Expected> {
    let (mut keys, mut further) = (Words::of(call, 0)?, Words::of(call, 1)?);
    let mut keyed = Vec::from_iter((0..length).map(|member| (keys.number(32), member)));
    keyed.sort();
    for tied in keyed.chunk_by_mut(|a, b| a.0 == b.0).filter(|run| run.len() > 1) {
        tied.iter_mut().for_each(|(key, _)| *key = further.number(64));
        tied.sort();
    }
    Ok(keyed.into_iter().map(|(_, member)| member).collect())
}

fn sample(call: &Call, length: usize, count: usize) -> Result<Vec<usize>, Expected> {
    let (replaces, mut words) = (call.flag("replace") != Some(false), Words::of(call, 0)?);
    refuse_unless(count <= length || replaces && length > 0)?;
    let p =
        call.get("p").and_then(Value::as_array).map(|p| probabilities(p, length)).transpose()?;
    let mut positions = match p {
        _ if count == 0 => Vec::new(),
        None if replaces => (0..count).map(|_| words.below(length as u128) as usize).collect(),
        None if count > length / 8 => order(call, length)?,
        None => first_distinct(call, length as u128, count)?,
        Some(p) if replaces => {
            let shares = Vec::from_iter(p.iter().map(|p| (p * power_of_two(62)) as i128));
            let total = shares.iter().sum::<i128>() as u128;
            let owner = |mut ticket: i128| {
                shares.iter().position(|share| {
                    ticket -= share;
                    ticket < 0
                })
            };
            (0..count).filter_map(|_| owner(words.below(total))).collect()
        }
        Some(p) => {
            let log_time = |p: &f64| (-(-words.fraction(DType::Float64)).ln_1p()).ln() - p.ln();
            let times = Vec::from_iter(p.iter().map(log_time));
            let mut possible = Vec::from_iter((0..length).filter(|&member| p[member] > 0.0));
            refuse_unless(count <= possible.len())?;
            possible.sort_by(|&a, &b| times[a].total_cmp(&times[b]));
            possible
        }
    };
    positions.truncate(count);
    Ok(positions)
}

fn probabilities(given: &HostArray, length: usize) -> Result<Vec<f64>, Expected> {
    let (dtype, p) = (given.dtype(), Vec::from_iter(given.iter().map(Scalar::real)));
    refuse_unless(given.shape() == [length] && (dtype.is_int() || dtype.kind() == Kind::Real))?;
    refuse_unless(p.iter().all(|&p| p >= 0.0))?;
    let tolerance = if dtype.is_int() { 0.0 } else { dtype.eps().sqrt() };
    refuse_unless((p.iter().sum::<f64>() - 1.0).abs() <= tolerance).map(|()| p)
}

fn first_distinct(call: &Call, length: u128, count: usize) -> Result<Vec<usize>, Expected> {
    let draws = count as u128 + (count as u128).pow(2) / length;
    for stream in 0.. {
        let (mut words, mut seen) = (Words::of(call, stream)?, HashSet::new());
        let drawn = (0..draws).map(|_| words.below(length) as usize);
        let distinct = Vec::from_iter(drawn.filter(|&member| seen.insert(member)));
        if distinct.len() >= count {
            return Ok(distinct);
        }
    }
    unreachable!("some stream has enough")
}

fn counts(g: &mut Cases) {
    let small: [(i64, i64); 8] =
        [(0, 0), (0, 1), (1, 1), (5, 5), (5, 6), (80, 10), (80, 11), (9, -1)];
    let large = [(1_000_000, 70_001), (100_000, 70_001), (1 << 32, 9), (i64::MAX, 1031)];
    // About one in three of these starts again.
    for (length, count) in small.into_iter().chain(large).chain([(101, 10); 20]) {
        let call = seeded(g, g.call().arg(length).arg(count).kw("shuffle", count % 2 == 0));
        g.extend(with_each(call, "replace", [false]));
    }
}

fn weights(g: &mut Cases) {
    let add = |g: &mut Cases, p: HostArray, counts: &[usize]| {
        for &count in counts {
            let call = seeded(g, g.call().arg(p.size()).arg(count).kw("p", p.clone()));
            with_each(call, "replace", [false])
                .iter()
                .for_each(|call| g.push_in(&[Layout::Contiguous, Layout::Reversed], call));
        }
    };
    for dtype in [DType::Float64, DType::Float32, DType::Float16] {
        for (length, power) in [(1, 1), (7, 1), (67, 30), (1031, 2)] {
            let raw = Vec::from_iter((0..length).map(|_| g.fraction().powi(power)));
            let total: f64 = raw.iter().sum();
            add(
                g,
                HostArray::vector(dtype, raw.iter().map(|x| x / total)),
                &[0, 1, 5, length, 2000],
            );
        }
    }
    let (tiny, nan) = (DType::Float64.smallest_subnormal(), f64::NAN);
    let extreme =
        [[0.0, 0.5, -0.0, 0.5], [0.0, tiny, 1.0, tiny], [0.25, 0.25, 0.25, 0.250_000_001]];
    let invalid =
        [[0.25, 0.25, 0.25, 0.250_001], [1.5, -0.5, 0.0, 0.0], [1.0, nan, 0.0, 0.0], [0.0; 4]];
    for p in extreme.into_iter().chain(invalid) {
        add(g, HostArray::vector(DType::Float64, p), &[2, 3, 4, 67]);
    }
    for dtype in [DType::Int8, DType::Bool, DType::Complex64] {
        add(g, HostArray::vector(dtype, [0, 1, 0]), &[1, 2]);
    }
    add(g, samples::constant(DType::Float64, &[2, 2], 0.25), &[1]);
    let (x, p) = (samples::scattered(g, &[3, 4]), samples::constant(DType::Float64, &[4], 0.25));
    axes::every_axis(g, &seeded(g, g.call().arg(x).arg(3).kw("p", p)));
}
