use std::borrow::Cow;

use super::{Tuning, run};
use crate::backend::cpu::tuning::Streaming;
use crate::dtype::DType;
use crate::program::Program;
use crate::program::operator::Operator;
use crate::storage::Raw;

static MINUS: Operator = crate::__operator_definition!(minus(a, b): Integer -> Same {
    integers => |a, b| a.wrapping_sub(b),
});

/// This machine's tuning, and each choice of any other at sizes that a test can afford.
fn tunings() -> Vec<Tuning> {
    let streaming = |block_bytes| Tuning {
        streaming: Some(Streaming { least_bytes: 0, block_bytes, takes_uneven_work: true }),
        ..Tuning::PLAIN
    };
    let narrow = Tuning { reads_narrowly_from: Some(0), ..Tuning::PLAIN };
    vec![*Tuning::current(), Tuning::PLAIN, narrow, streaming(512), streaming(2048)]
}

fn array(len: usize, element: impl Fn(i32) -> i32) -> Raw {
    Raw::from_vec((0..len as i32).map(element).collect(), &[len]).unwrap()
}

fn elements(x: &Raw) -> Vec<i64> {
    x.copy_as(DType::Int64).unwrap().elements().to_vec()
}

fn expected(len: usize, element: impl Fn(i64) -> i64) -> Vec<i64> {
    (0..len as i64).map(element).collect()
}

const LENGTHS: [usize; 5] = [1, 37, 1024, 5003, 150_001];

#[test]
fn one_output_is_the_same_under_every_tuning() {
    for (tuning, len) in tunings().iter().flat_map(|tuning| LENGTHS.map(|len| (tuning, len))) {
        let (a, b) = (array(len, |i| 7 * i), array(len, |i| i % 1001).flipped(0));
        let mut program = Program::new(a.device());
        let terms = [&a, &b].map(|x| program.input(Cow::Borrowed(x)));
        let output = program.apply(&MINUS, DType::Int32, &terms).unwrap();
        program.outputs.push(output);
        // The output starts inside a cache line, between two elements that must stay.
        let whole = array(len + 2, |_| -1);
        // SAFETY: nothing else reaches the output.
        unsafe { run(&program, &[&whole.clone().narrowed(0, 1..len + 1)], &[0], tuning) };
        let last = len as i64 - 1;
        let wanted = [vec![-1], expected(len, |i| 7 * i - (last - i) % 1001), vec![-1]].concat();
        assert_eq!(elements(&whole), wanted);
    }
}

#[test]
fn outputs_may_be_inputs_early_steps_or_each_other() {
    for (tuning, len) in tunings().iter().flat_map(|tuning| LENGTHS.map(|len| (tuning, len))) {
        let (a, b) = (array(len, |i| 7 * i), Raw::from_element(3i32));
        let mut program = Program::new(a.device());
        let [a, b] = [&a, &b].map(|x| program.input(Cow::Borrowed(x)));
        let mut minus = |a, b| program.apply(&MINUS, DType::Int32, &[a, b]).unwrap();
        let early = minus(a, b);
        // These would take the buffer of `early` if it were not an output.
        let late = (0..4).fold(early, |term, _| minus(term, b));
        let wide = program.cast(late, DType::Int64).unwrap();
        program.outputs.extend([early, a, b, wide, wide, late]);
        let spaced = |dtype| Raw::host_zeros(dtype, &[len, 2]).unwrap().indexed(1, 1);
        let mut outs: Vec<Raw> = program.outputs.iter().map(|term| spaced(term.dtype)).collect();
        outs[5] = array(len, |_| 0);
        // SAFETY: nothing else reaches the outputs.
        unsafe { run(&program, &Vec::from_iter(&outs), &[0], tuning) };
        let lines = [(7, -3), (7, 0), (0, 3), (7, -15), (7, -15), (7, -15)];
        for (out, (slope, start)) in outs.iter().zip(lines) {
            assert_eq!(elements(out), expected(len, |i| slope * i + start));
        }
    }
}

#[test]
fn outputs_may_overwrite_each_others_inputs() {
    for (tuning, len) in tunings().iter().flat_map(|tuning| LENGTHS.map(|len| (tuning, len))) {
        let (a, b) = (array(len, |i| 7 * i), array(len, |i| -i));
        let mut program = Program::new(a.device());
        let terms = [&a, &b].map(|x| program.input(Cow::Borrowed(x)));
        program.outputs.extend(terms);
        // SAFETY: the outputs overlap the inputs element for element.
        unsafe { run(&program, &[&b, &a], &[0], tuning) };
        assert_eq!([elements(&a), elements(&b)], [expected(len, |i| -i), expected(len, |i| 7 * i)]);
    }
}
