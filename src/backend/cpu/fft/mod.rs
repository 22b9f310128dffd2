//! One-dimensional transforms of all the lines along an axis.
//!
//! The result always has that axis innermost in memory. So lines along another axis are gathered
//! once, a few neighbours at a time, and never scattered back.

mod plans;

use num_complex::Complex;
use num_traits::{Float, Zero};
use realfft::RealFftPlanner;
use rustfft::{FftDirection, FftNum, FftPlanner};

use self::plans::Key;
use crate::backend::cpu::threads;
use crate::dtype::{DType, Element, with_element};
use crate::error::Result;
use crate::program::fourier::{Kind, Pass};
use crate::storage::{Dims, Raw, layout, memory};

/// Neighbouring lines share cache lines, so this many are gathered together.
const NEIGHBOURS: usize = 8;
/// The points in a group of short lines.
const GROUP_POINTS: usize = 2048;

pub(crate) fn transform(x: Raw, pass: &Pass) -> Result<Raw> {
    pass.apply(x)
}

impl Pass {
    fn apply(&self, x: Raw) -> Result<Raw> {
        let complex = x.dtype().complex();
        let (from, to) = match self.kind {
            Kind::Complex => (complex, complex),
            Kind::FromReal => (complex.real(), complex),
            Kind::ToReal => (complex, complex.real()),
        };
        let mut shape = Dims::from_slice(x.shape());
        shape[self.axis] = self.output_len();
        if layout::checked_size(&shape, to)? == 0 || x.size() == 0 {
            return Raw::host_zeros(to, &shape);
        }
        let mut order = layout::memory_order(x.shape(), x.strides());
        let place = order.iter().position(|&axis| axis == self.axis).expect("a permutation");
        let x = x.permuted(&order).contiguous_as(from)?;
        let (len, spacing) = (x.shape()[place], x.shape()[place + 1..].iter().product());
        order[place..].rotate_left(1);
        let mut out =
            Raw::host_unfilled(to, &order.iter().map(|&axis| shape[axis]).collect::<Dims>())?;
        let input = Lines { array: &x, len, spacing };
        with_element!(complex.real(), [Float32 Float64], T => match self.kind {
            Kind::Complex => self.complex::<T>(input, out.elements_mut())?,
            Kind::FromReal => self.real_to_complex::<T>(input, out.elements_mut())?,
            Kind::ToReal => self.complex_to_real::<T>(input, out.elements_mut())?,
        });
        let mut back: Dims = (0..order.len()).collect();
        back.sort_by_key(|&place| order[place]);
        Ok(out.permuted(&back))
    }

    fn key(&self, dtype: DType, is_inverse: bool) -> Key {
        Key { points: self.points, dtype, is_inverse }
    }

    fn complex<T: Real>(&self, input: Lines<'_>, out: &mut [Complex<T>]) -> Result<()>
    where
        Complex<T>: Element,
    {
        let direction = if self.is_inverse { FftDirection::Inverse } else { FftDirection::Forward };
        let plan = plans::cached(self.key(<Complex<T>>::DTYPE, self.is_inverse), || {
            FftPlanner::<T>::new().plan_fft(self.points, direction)
        })?;
        self.share(input, out, &|first, out, group| {
            let mut scratch = zeros(plan.get_inplace_scratch_len())?;
            for (place, out) in out.chunks_mut(group * self.points).enumerate() {
                input.gather(first + place * group, self.points, out);
                plan.process_with_scratch(out, &mut scratch);
                rescale(out, self.scale, false);
            }
            Ok(())
        })
    }

    fn real_to_complex<T: Real>(&self, input: Lines<'_>, out: &mut [Complex<T>]) -> Result<()> {
        let plan = plans::cached(self.key(T::DTYPE.complex(), false), || {
            RealFftPlanner::<T>::new().plan_fft_forward(self.points)
        })?;
        let (points, bins) = (self.points, self.output_len());
        self.share(input, out, &|first, out, group| {
            let (mut signals, mut scratch) =
                (zeros(group * points)?, zeros(plan.get_scratch_len())?);
            for (place, out) in out.chunks_mut(group * bins).enumerate() {
                let signals = &mut signals[..out.len() / bins * points];
                input.gather::<T>(first + place * group, points, signals);
                for (signal, out) in signals.chunks_mut(points).zip(out.chunks_mut(bins)) {
                    plan.process_with_scratch(signal, out, &mut scratch)
                        .expect("the lengths agree");
                }
                rescale(out, self.scale, self.is_inverse);
            }
            Ok(())
        })
    }

    fn complex_to_real<T: Real>(&self, input: Lines<'_>, out: &mut [T]) -> Result<()>
    where
        Complex<T>: Element,
    {
        let plan = plans::cached(self.key(T::DTYPE.complex(), true), || {
            RealFftPlanner::<T>::new().plan_fft_inverse(self.points)
        })?;
        let (points, bins) = (self.points, self.points / 2 + 1);
        self.share(input, out, &|first, out, group| {
            let (mut spectra, mut scratch) = (zeros(group * bins)?, zeros(plan.get_scratch_len())?);
            for (place, out) in out.chunks_mut(group * points).enumerate() {
                let spectra = &mut spectra[..out.len() / points * bins];
                input.gather::<Complex<T>>(first + place * group, bins, spectra);
                rescale(spectra, self.scale, !self.is_inverse);
                for (spectrum, out) in spectra.chunks_mut(bins).zip(out.chunks_mut(points)) {
                    // A real signal has no imaginary part at these frequencies.
                    spectrum[0].im = T::zero();
                    if points.is_multiple_of(2) {
                        spectrum[bins - 1].im = T::zero();
                    }
                    plan.process_with_scratch(spectrum, out, &mut scratch)
                        .expect("the lengths agree");
                }
            }
            Ok(())
        })
    }

    /// Gives each task the number of its first line, its part of `out`, and how many lines to take
    /// at a time.
    fn share<U: Send>(&self, input: Lines<'_>, out: &mut [U], task: &Task<'_, U>) -> Result<()> {
        let (len, count) = (self.output_len(), out.len() / self.output_len());
        let cost = size_of_val(out).saturating_mul(self.points.ilog2() as usize + 2);
        let threads = threads::count(cost);
        let neighbours = NEIGHBOURS.min(input.spacing).min(count.div_ceil(threads));
        let group = (GROUP_POINTS / self.points).max(neighbours).min(count);
        let tasks = if threads > 1 { 4 * threads } else { 1 };
        let each = count.div_ceil(tasks).next_multiple_of(group);
        threads::try_for_each_item(out.chunks_mut(each * len), cost, |place, out| {
            task(place * each, out, group)
        })
    }
}

type Task<'a, U> = dyn Fn(usize, &mut [U], usize) -> Result<()> + Sync + 'a;

trait Real: FftNum + Float + Element {}
impl Real for f32 {}
impl Real for f64 {}

/// A contiguous array as lines of `len` elements that are `spacing` apart.
#[derive(Clone, Copy)]
struct Lines<'a> {
    array: &'a Raw,
    len: usize,
    spacing: usize,
}

impl Lines<'_> {
    /// Fills `out` with the lines from `first` on, each cut short or padded to `wanted`.
    fn gather<U: Element>(&self, first: usize, wanted: usize, out: &mut [U]) {
        let Lines { len, spacing, .. } = *self;
        let (elements, taken) = (self.array.elements::<U>(), len.min(wanted));
        if taken < wanted {
            out.chunks_mut(wanted).for_each(|line| line[taken..].fill(U::default()));
        }
        if spacing == 1 {
            let pairs = out.chunks_mut(wanted).zip(elements[first * len..].chunks(len));
            return pairs.for_each(|(to, from)| to[..taken].copy_from_slice(&from[..taken]));
        }
        for (place, lines) in out.chunks_mut(NEIGHBOURS * wanted).enumerate() {
            let starts: [usize; NEIGHBOURS] = std::array::from_fn(|neighbour| {
                let line = first + place * NEIGHBOURS + neighbour;
                line / spacing * len * spacing + line % spacing
            });
            for block in (0..taken).step_by(NEIGHBOURS) {
                for (line, start) in lines.chunks_mut(wanted).zip(starts) {
                    for i in block..taken.min(block + NEIGHBOURS) {
                        line[i] = elements[start + i * spacing];
                    }
                }
            }
        }
    }
}

fn zeros<U: Zero + Clone>(len: usize) -> Result<Vec<U>> {
    memory::try_filled(len, U::zero())
}

fn rescale<T: Real>(values: &mut [Complex<T>], scale: f64, conjugates: bool) {
    if scale != 1.0 || conjugates {
        let re = T::from_f64(scale).expect("floats convert");
        let im = if conjugates { -re } else { re };
        values.iter_mut().for_each(|z| *z = Complex::new(z.re * re, z.im * im));
    }
}
