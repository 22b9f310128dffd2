//! `extra.einsum`, as one loop over every value of every subscript.

use std::collections::BTreeMap;

use crate::conformance::references::prelude::*;

/// A letter, or for an axis of `...` a digit that counts from the last.
type Subscript = char;

pub(super) fn einsum() -> Definition {
    define("extra.einsum", reference)
        .cases("forms", |g| each(g, FORMS, &[Layout::Contiguous]))
        .cases("layouts", |g| each(g, &FORMS[..LAID_OUT], &Layout::ALL[1..]))
        .cases("large", large)
        .cases("promotion", promotion)
        .cases("values", values)
        .once("refusals", |g| each(g, REFUSED, &[Layout::Contiguous]))
        .drawn(|cx| {
            let cx = cx.clone();
            Just(()).prop_perturb(move |(), generator| drawn(&Cases::new(&cx, generator)))
        })
}

fn unnamed(count: usize) -> String {
    (0..count).rev().filter_map(|back| char::from_digit(back as u32, 10)).collect()
}

/// Those of each operand, and those of the output.
fn parse(text: &str, arrays: &[&HostArray]) -> Option<(Vec<Vec<Subscript>>, Vec<Subscript>)> {
    let text = text.replace("...", "*").replace(' ', "");
    let sides = Vec::from_iter(text.split("->"));
    let terms = Vec::from_iter(sides[0].split(','));
    let is_valid = |term: &&str| term.replacen('*', "", 1).chars().all(|c| c.is_ascii_alphabetic());
    if sides.len() > 2
        || terms.len() != arrays.len()
        || !terms.iter().chain(&sides[1..]).all(is_valid)
    {
        return None;
    }
    let spell = |term: &str, count| Vec::from_iter(term.replace('*', &unnamed(count)).chars());
    let input = |(term, x): (&&str, &&HostArray)| {
        Some(spell(term, (x.ndim() + 1).saturating_sub(term.len())))
            .filter(|all| all.len() == x.ndim())
    };
    let inputs: Vec<_> = terms.iter().zip(arrays).map(input).collect::<Option<_>>()?;
    let used = inputs.concat();
    let count = |all: &[Subscript], c: Subscript| all.iter().filter(|&&other| other == c).count();
    let digits = ('0'..='9').filter(|c| used.contains(c)).count();
    let implicit = String::from_iter(('A'..='z').filter(|&c| count(&used, c) == 1));
    let output =
        spell(&sides.get(1).map_or(format!("*{implicit}"), |side| side.to_string()), digits);
    let is_sound = output.iter().all(|&c| used.contains(&c) && count(&output, c) == 1);
    (is_sound && (digits == 0 || output.contains(&'0'))).then_some((inputs, output))
}

fn lengths_of(
    inputs: &[Vec<Subscript>],
    arrays: &[&HostArray],
) -> Option<BTreeMap<Subscript, usize>> {
    let mut all = BTreeMap::new();
    for (subscripts, x) in inputs.iter().zip(arrays) {
        let mut own = BTreeMap::new();
        for (&c, &length) in subscripts.iter().zip(x.shape()) {
            let known = *all.get(&c).unwrap_or(&1);
            all.insert(c, broadcast_shapes([&[known][..], &[length]])?[0]);
            if *own.entry(c).or_insert(length) != length {
                return None;
            }
        }
    }
    Some(all)
}

fn reference(cx: &Context, call: &Call) -> Expectation {
    let (text, arrays) = (call.args()[0].as_str().unwrap_or_default(), call.arrays());
    let (inputs, output) = parse(text, &arrays).ok_or(Expected::Refusal)?;
    let lengths = lengths_of(&inputs, &arrays).ok_or(Expected::Refusal)?;
    let dtype = common_dtype(cx, &call.args()[1..])?;
    // Whether an infinity meets a zero or its opposite depends on the order of the products.
    if arrays.iter().flat_map(|x| x.iter()).any(|x| x.complex().is_infinite()) {
        return Err(Expected::Open);
    }
    let summed = Vec::from_iter(lengths.keys().copied().filter(|c| !output.contains(c)));
    let loops = [&output[..], &summed].concat();
    let extents = Vec::from_iter(loops.iter().map(|c| lengths[c]));
    let (shape, count) =
        (&extents[..output.len()], extents[output.len()..].iter().product::<usize>());

    let elements = Vec::from_iter(arrays.iter().map(|x| Vec::from_iter(x.iter())));
    let places = Vec::from_iter(inputs.iter().map(|subscripts| {
        Vec::from_iter(subscripts.iter().filter_map(|c| loops.iter().position(|own| own == c)))
    }));
    let mut index = vec![0; loops.len()];
    let mut target = |at: usize| {
        let (mut whole, mut any, mut total, mut magnitude) = (0i128, false, C64::ZERO, 0.0);
        for term in 0..count {
            index.iter_mut().zip(&extents).rev().fold(at * count + term, |rest, (i, extent)| {
                *i = rest % extent;
                rest / extent
            });
            let mut factors = (0..arrays.len()).map(|k| {
                let axes = places[k].iter().zip(arrays[k].shape());
                elements[k]
                    [axes.fold(0, |at, (&place, length)| at * length + index[place] % length)]
            });
            if dtype == DType::Bool {
                any |= factors.all(Scalar::truth);
            } else if dtype.is_int() {
                whole = whole.wrapping_add(factors.map(Scalar::int).fold(1, i128::wrapping_mul));
            } else {
                let product: C64 = factors.map(Scalar::complex).product();
                (total, magnitude) = (total + product, magnitude + product.norm());
            }
        }
        let steps = count + arrays.len();
        match dtype.kind() {
            Kind::Bool => Target::Exact(any.into()),
            Kind::Signed | Kind::Unsigned => Target::Exact(whole.into()),
            _ => bounds::near(dtype, total, bounds::allowance(cx, dtype, steps) * magnitude),
        }
    };
    let targets = Vec::from_iter((0..shape.iter().product()).map(&mut target));
    Ok(Expected::from_fn(dtype, shape, move |at| targets[at].clone()))
}

type Form = (&'static str, &'static [&'static [usize]]);

/// The first forms are those whose method depends on the strides.
const LAID_OUT: usize = 7;

const FORMS: &[Form] = &[
    ("bij,bjk->bik", &[&[2, 3, 4], &[2, 4, 5]]),
    ("ijk,jkl->li", &[&[2, 3, 4], &[3, 4, 5]]),
    ("ijk,j->ki", &[&[2, 3, 4], &[3]]),
    ("ij,ji", &[&[3, 4], &[4, 3]]),
    ("ij,ij->i", &[&[3, 9], &[3, 9]]),
    ("ij,ij->j", &[&[3, 9], &[3, 9]]),
    ("iji,jkk->ik", &[&[3, 2, 3], &[2, 4, 4]]),
    ("", &[&[]]),
    (",i,", &[&[], &[3], &[]]),
    ("ij", &[&[2, 3]]),
    ("ji", &[&[2, 3]]),
    ("aB", &[&[2, 3]]),
    ("ii", &[&[4, 4]]),
    ("iii->i", &[&[3, 3, 3]]),
    ("ijk->kj", &[&[2, 3, 4]]),
    ("i,i", &[&[5], &[5]]),
    ("i,j->ji", &[&[2], &[3]]),
    ("i,j->", &[&[2], &[3]]),
    ("ij,ij->ij", &[&[2, 3], &[2, 3]]),
    (" i j , j k -> k i ", &[&[2, 3], &[3, 4]]),
    ("ij,jk", &[&[2, 1], &[3, 4]]),
    ("ij,ij->ij", &[&[1, 3], &[2, 1]]),
    ("ij,jk", &[&[1, 3], &[3, 1]]),
    ("ij,jk", &[&[2, 0], &[0, 3]]),
    ("ij,jk", &[&[2, 0], &[1, 3]]),
    ("ij,jk", &[&[0, 2], &[2, 3]]),
    ("...ij,...jk", &[&[2, 1, 3, 4], &[5, 4, 2]]),
    ("i...j,j...->...i", &[&[2, 3, 4, 5], &[5, 4]]),
    ("...ii->...i", &[&[2, 3, 3]]),
    ("i...->i", &[&[3]]),
    ("i->...i", &[&[3]]),
    ("i,ij,j", &[&[3], &[3, 4], &[4]]),
    ("ij,ij,ij->i", &[&[3, 4], &[3, 4], &[3, 4]]),
    ("ni,n,nj->ij", &[&[7, 3], &[7], &[7, 4]]),
    ("ab,bc,cd,da", &[&[2, 3], &[3, 4], &[4, 2], &[2, 2]]),
    ("pi,qj,ijkl,rk,sl->pqrs", &[&[2, 3], &[2, 3], &[3, 3, 3, 3], &[2, 3], &[2, 3]]),
    ("ab,bc,cd,de,ef,fg,gh,hi,ij", &[[2, 2].as_slice(); 9]),
];

const REFUSED: &[Form] = &[
    ("i", &[]),
    ("i,i", &[&[2]]),
    ("i", &[&[2], &[2]]),
    ("i", &[&[2, 2]]),
    ("ij", &[&[2]]),
    ("ij...", &[&[2]]),
    ("i1", &[&[2, 2]]),
    ("é", &[&[2]]),
    ("..i", &[&[2, 2]]),
    ("...i...", &[&[2, 2]]),
    ("i-i", &[&[2]]),
    ("i->i->i", &[&[2]]),
    ("i->i,i", &[&[2]]),
    ("i->j", &[&[2]]),
    ("i->ii", &[&[2]]),
    ("...i->i", &[&[2, 2]]),
    ("ii", &[&[1, 3]]),
    ("i,i", &[&[2], &[3]]),
    ("...,...", &[&[2], &[3]]),
];

/// Small enough that ten factors overflow no float.
fn operand(g: &Cases, shape: &[usize]) -> HostArray {
    g.array(shape, if g.dtype.is_float() { Fill::Uniform(-1.5, 1.5) } else { Fill::Moderate })
}

fn each(g: &mut Cases, forms: &[Form], layouts: &[Layout]) {
    for (text, shapes) in forms {
        let call =
            shapes.iter().fold(g.call().arg(*text), |call, shape| call.arg(operand(g, shape)));
        g.push_in(layouts, &call);
    }
}

fn large(g: &mut Cases) {
    const FORMS: &[Form] = &[
        ("bij,bkj->bki", &[&[2, 67, 35], &[2, 71, 35]]),
        ("ij,ij->i", &[&[20_011, 3], &[20_011, 3]]),
        ("i,i,i", &[&[70_001], &[70_001], &[70_001]]),
        ("ij,ji", &[&[263, 269], &[269, 263]]),
    ];
    if g.is_principal() {
        each(g, FORMS, &[Layout::Contiguous]);
    }
}

fn promotion(g: &mut Cases) {
    for &other in DType::ALL {
        let call = g.call().arg("ij,jk->k").arg(operand(g, &[2, 3]));
        g.push(call.arg(g.array_of(other, &[3, 2], Fill::Moderate)).kw("optimize", true));
    }
}

/// Integers that wrap, counts of `bool` that a byte cannot hold, and a NaN among zeros.
fn values(g: &mut Cases) {
    let [a, b] = match g.dtype.kind() {
        Kind::Bool => [true; 2].map(|all| samples::constant(g.dtype, &[2, 256], all)),
        Kind::Signed | Kind::Unsigned => [(); 2].map(|()| samples::awkward(g, &[2, 256])),
        _ => [operand(g, &[2, 256]).with(7, f64::NAN), samples::constant(g.dtype, &[2, 256], 0)],
    };
    for text in ["ij,kj", "ij,ij->i", "ij,kl->ik"] {
        let b = if text.contains('l') { arrays::selected(&b, 1, &[0, 1]) } else { b.clone() };
        g.push(g.call().arg(text).arg(a.clone()).arg(b).kw("optimize", "greedy"));
    }
}

fn drawn(g: &Cases) -> Call {
    let letters = ['a', 'B', 'c', 'd', 'e'].map(|letter| (letter, g.draw(1..4usize)));
    let (mut terms, mut operands) = (Vec::new(), Vec::new());
    for _ in 0..g.pick(&[1, 2, 2, 3, 3, 4, 6, 10]) {
        let axes = Vec::from_iter((0..g.draw(0..4usize)).map(|_| g.pick(&letters)));
        let narrow = g.pick(&['a', 'x', 'x']);
        let shape =
            Vec::from_iter(axes.iter().map(|&(c, length)| if c == narrow { 1 } else { length }));
        terms.push(String::from_iter(axes.iter().map(|axis| axis.0)));
        operands.push(operand(g, &shape).laid_out(g.pick(&Layout::ALL)));
    }
    let inputs = terms.join(",");
    let mut output =
        Vec::from_iter("aBcde".chars().filter(|&c| inputs.contains(c) && g.fraction() < 0.5));
    output.sort_by_cached_key(|_| g.draw(0..100usize));
    let text = g.pick(&[format!("{inputs}->{}", String::from_iter(output)), inputs]);
    operands.into_iter().fold(g.call().arg(text.as_str()), Call::arg)
}
