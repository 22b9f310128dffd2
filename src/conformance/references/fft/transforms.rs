//! The ten Fourier transforms.

use ndarray::Dimension;
use proptest::collection::vec;
use proptest::sample::select;

use super::dft::Dft;
use crate::conformance::references::prelude::*;

const NORMS: [&str; 3] = ["backward", "ortho", "forward"];

/// Which side of a transform holds only the non-negative frequencies of its last axis.
#[derive(Clone, Copy, PartialEq)]
enum Half {
    Neither,
    Input,
    Output,
}

#[derive(Clone, Copy)]
struct Transform {
    inverse: bool,
    half: Half,
    /// Whether it takes `s` and `axes` rather than `n` and `axis`.
    many: bool,
}

pub(super) fn definitions() -> Vec<Definition> {
    let all = [
        ("fft.fft", false, Half::Neither),
        ("fft.fftn", false, Half::Neither),
        ("fft.ifft", true, Half::Neither),
        ("fft.ifftn", true, Half::Neither),
        ("fft.rfft", false, Half::Output),
        ("fft.rfftn", false, Half::Output),
        ("fft.irfft", true, Half::Input),
        ("fft.irfftn", true, Half::Input),
        ("fft.hfft", false, Half::Input),
        ("fft.ihfft", true, Half::Output),
    ];
    let definition = |(name, inverse, half): (&str, _, _)| {
        let transform = Transform { inverse, half, many: name.ends_with('n') };
        define(name, move |cx, call| transform.reference(cx, call))
            .cases("lengths", move |g| transform.lengths(g))
            .cases("keywords", move |g| transform.keywords(g))
            .cases("layouts", move |g| transform.layouts(g))
            .cases("empty", move |g| g.push(transform.along(g, &[0, 4], &[1], None)))
            .cases("sizes", move |g| transform.sizes(g))
            .drawn(move |cx| transform.strategy(cx))
    };
    all.map(definition).into()
}

impl Transform {
    /// Each transformed axis with its logical length, unless the arguments are wrong.
    fn plan(self, call: &Call) -> Option<Vec<(usize, usize)>> {
        let x = call.array(0);
        let ints = |names: [&str; 2]| call.get(names[usize::from(self.many)]).map(Value::ints);
        let every = || if self.many { (0..x.ndim() as i64).collect() } else { vec![-1] };
        let axes = axes::resolved(&ints(["axis", "axes"]).unwrap_or_else(every), x.ndim())?;
        let lengths = ints(["n", "s"]);
        let step = |(place, &axis): (usize, &usize)| {
            let own = x.shape()[axis] as i64;
            let length = match &lengths {
                Some(lengths) if self.many && lengths[place] == -1 => own,
                Some(lengths) => lengths[place],
                None if self.half == Half::Input && place + 1 == axes.len() => 2 * (own - 1),
                None => own,
            };
            (length > 0).then_some((axis, length as usize))
        };
        axes.iter().enumerate().map(step).collect()
    }

    fn reference(self, cx: &Context, call: &Call) -> Expectation {
        let plan = self.plan(call).ok_or_else(our_error)?;
        let x = call.array(0);
        if x.iter().any(|z| !z.is_finite()) {
            return Err(Expected::Open);
        }
        let mut values = x.complexes();
        for (place, &(axis, length)) in plan.iter().enumerate() {
            let half = if place + 1 == plan.len() { self.half } else { Half::Neither };
            values = transformed(&values, axis, length, self.inverse, half);
        }
        let count = plan.iter().map(|(_, length)| *length as f64).product::<f64>();
        let divisor = match (call.get("norm").and_then(Value::as_str), self.inverse) {
            (Some("ortho"), _) => count.sqrt(),
            (Some("forward"), false) | (Some("backward") | None, true) => count,
            _ => 1.0,
        };
        let (dtype, shape) = (cx.result_dtype(x.dtype()), values.shape().to_vec());
        // Each member of a batch is held to its own largest value.
        let largest = plan.iter().fold(values.map(C64::norm_sqr), |squares, &(axis, _)| {
            squares.fold_axis(Axis(axis), 0.0, |a, b| b.max(*a)).insert_axis(Axis(axis))
        });
        let unit = bounds::rounding(dtype, cx.bound(dtype) * (1.0 + count.log2())) / divisor;
        let errors = largest.mapv(|square| unit * square.sqrt());
        let errors = errors.broadcast(&shape[..]).expect("axes of length 1");
        let targets =
            Vec::from_iter(values.iter().map(|z| z / divisor).zip(errors.iter().copied()));
        let expected = Expected::from_fn(dtype, &shape, move |at| {
            bounds::near(dtype, targets[at].0, targets[at].1)
        });
        // The standard does not say what becomes of a spectrum that no real signal has.
        let is_proper = self.half != Half::Input
            || self.proper(call.clone()).array(0).complexes() == x.complexes();
        Ok(if is_proper { expected } else { expected.decided() })
    }

    /// The call, with a half spectrum made into that of a real signal.
    fn proper(self, call: Call) -> Call {
        let plan = self.plan(&call).filter(|_| self.half == Half::Input).unwrap_or_default();
        let Some((&(last, length), others)) = plan.split_last() else { return call };
        let x = call.array(0).complexes();
        let symmetric = x.indexed_iter().map(|(index, &z)| {
            let is_own_mirror = index[last] == 0 || 2 * index[last] == length;
            if !is_own_mirror || others.iter().any(|&(axis, length)| index[axis] >= length) {
                return z;
            }
            let mut mirror = index.clone();
            others
                .iter()
                .for_each(|&(axis, length)| mirror[axis] = (length - index[axis]) % length);
            x.get(mirror.slice()).map_or(C64::ZERO, |other| (z + other.conj()) / 2.0)
        });
        let symmetric: Vec<C64> = symmetric.collect();
        call.map_arrays(|_, x| HostArray::new(x.dtype(), x.shape(), symmetric.iter().copied()))
    }

    /// A call that transforms `axes`, or the last of them if it takes only one.
    fn call(self, cx: &Context, x: HostArray, axes: &[i64], lengths: Option<&[i64]>) -> Call {
        let call = cx.call().arg(x);
        self.proper(match self.many {
            true => call.maybe("s", lengths).kw("axes", axes),
            false => {
                let length = lengths.and_then(|lengths| lengths.last().copied());
                call.maybe("n", length).maybe("axis", axes.last().copied())
            }
        })
    }

    fn along(self, g: &Cases, shape: &[usize], axes: &[i64], lengths: Option<&[i64]>) -> Call {
        self.call(g, g.array(shape, Fill::Moderate), axes, lengths)
    }

    /// A vector whose transform has this logical length.
    fn vector(self, g: &Cases, length: usize) -> Call {
        match self.half {
            Half::Input => self.along(g, &[length / 2 + 1], &[0], Some(&[length as i64])),
            _ => g.call().arg(g.array(&[length], Fill::Moderate)),
        }
    }

    /// Every short length, and powers, smooth numbers and primes, which have methods of their own.
    fn lengths(self, g: &mut Cases) {
        for length in (1..=33).chain([49, 64, 97, 121, 127, 128, 210, 243, 257, 289, 512, 1009]) {
            g.push(self.vector(g, length));
        }
    }

    fn keywords(self, g: &mut Cases) {
        let mut calls = vec![self.proper(g.call().arg(g.array(&[3, 4, 5], Fill::Moderate)))];
        for axes in [&[0][..], &[1], &[-1], &[-3], &[0, 2], &[2, 1], &[-1, 0, 1], &[3]] {
            calls.push(self.along(g, &[3, 4, 5], axes, None));
            // Shorter and longer than the input, even and odd, and wrong.
            for lengths in [[2, 3, 2], [6, 7, 12], [2, 8, 9], [5, 1, 3], [1, 1, 1], [2, 2, 0]] {
                calls.push(self.along(g, &[3, 4, 5], axes, Some(&lengths[3 - axes.len()..])));
            }
        }
        // Square results, in which a transposition leaves the shape as it is.
        calls.extend([5, 8].map(|length| self.along(g, &[5, 5], &[1], Some(&[length]))));
        if self.many {
            calls.push(self.along(g, &[3, 4, 5], &[0, 1], Some(&[-1, 6])));
        }
        for call in calls {
            g.extend(with_each(call, "norm", NORMS));
        }
    }

    fn layouts(self, g: &mut Cases) {
        for axes in [&[0][..], &[1], &[2], &[1, 2], &[0, 1, 2]] {
            g.push_in(&Layout::ALL[1..], &self.along(g, &[3, 4, 6], axes, None));
        }
    }

    fn sizes(self, g: &mut Cases) {
        g.push(self.vector(g, 2053));
        g.push(self.vector(g, 1 << 14));
        g.push(self.along(g, &[1031, 9], &[1], None));
        g.push(self.along(g, &[65, 67], &[1, 0], None));
        // The reference takes a second over these, so one precision has them.
        if g.dtype.part() == g.profile.default_real {
            g.push(self.along(g, &[66, 64, 64], &[2], None));
            let columns = if self.half == Half::Input { 385 } else { 729 };
            g.push(match self.many {
                true => self.along(g, &[720, columns], &[0, 1], None),
                false => self.vector(g, 1 << 19),
            });
        }
    }

    fn strategy(self, cx: &Context) -> impl Strategy<Value = Call> + use<> {
        let (cx, dtype) = (cx.clone(), cx.dtype);
        let parts = vec(2..12usize, 1..4).prop_flat_map(move |shape| {
            let axes = strategies::axis_list(shape.len());
            let lengths = proptest::option::of(vec(1..15i64, shape.len()));
            let x = strategies::array_in(Layout::DENSE, dtype, shape, Fill::Moderate);
            (x, axes, lengths, select(&NORMS[..]))
        });
        parts.prop_map(move |(x, axes, lengths, norm)| {
            let (layout, lengths) = (x.layout, lengths.as_ref().map(|all| &all[..axes.len()]));
            self.call(&cx, x, &axes, lengths).kw("norm", norm).map_array(0, |x| x.laid_out(layout))
        })
    }
}

/// The unscaled transform along one axis, cut or padded with zeros to `length`.
fn transformed(
    x: &ArrayD<C64>,
    axis: usize,
    length: usize,
    inverse: bool,
    half: Half,
) -> ArrayD<C64> {
    let kept = if half == Half::Output { length / 2 + 1 } else { length };
    let dft = Dft::new(length, inverse);
    arrays::map_lanes(x, axis, kept, &mut |lane| {
        let given = |k: usize| lane.get(k).copied().unwrap_or_default();
        let element = |k: usize| {
            if half == Half::Input && 2 * k > length { given(length - k).conj() } else { given(k) }
        };
        let mut spectrum = dft.apply(&(0..length).map(element).collect::<Vec<_>>());
        spectrum.truncate(kept);
        spectrum
    })
}
