//! One-dimensional transforms of all the lines along an axis, by cuFFT.
//!
//! It is given contiguous lines only, so the result has that axis innermost in memory.
#![allow(unsafe_code)]

mod plans;

pub(super) use plans::Plans;

use self::plans::Job;
use super::launch::{BLOCK, Header, Launch, header};
use super::memory;
use crate::dtype::DType;
use crate::error::Result;
use crate::program::fourier::{Kind, Pass};
use crate::storage::{Dims, Raw, RawMut, layout};

const HEADERS: [Header; 1] = [header!("spectra.cuh")];

/// The points that one call of cuFFT takes, unless its lines are longer. This bounds its work area,
/// and keeps clear of the lengths that it refuses in very large batches.
const MOST_POINTS: usize = 1 << 24;

pub(crate) fn transform(x: Raw, pass: &Pass) -> Result<Raw> {
    let complex = x.dtype().complex();
    let to = if pass.kind == Kind::ToReal { complex.real() } else { complex };
    let mut shape = Dims::from_slice(x.shape());
    shape[pass.axis] = pass.output_len();
    if layout::checked_size(&shape, to)? == 0 || x.size() == 0 {
        return memory::filled(x.device(), to, &shape, 0);
    }
    let mut order = layout::memory_order(x.shape(), x.strides());
    order.retain(|axis| *axis != pass.axis);
    order.push(pass.axis);
    let shape: Dims = order.iter().map(|&axis| shape[axis]).collect();
    let out = transform_lines(x.permuted(&order), pass, to, &shape)?;
    let mut back: Dims = (0..order.len()).collect();
    back.sort_by_key(|&place| order[place]);
    Ok(out.permuted(&back))
}

/// Along the last axis, into a row-major array of `shape`.
fn transform_lines(x: Raw, pass: &Pass, to: DType, shape: &[usize]) -> Result<Raw> {
    let (device, points) = (x.device(), pass.points);
    let mut input = match pass.kind {
        Kind::Complex => fitted(x, to, points)?,
        Kind::FromReal => fitted(x, to.real(), points)?,
        Kind::ToReal => fitted(x, to.complex(), points / 2 + 1)?,
    };
    if pass.kind == Kind::ToReal {
        // cuFFT overwrites these spectra, and takes them only with a positive exponent.
        let mut spectra = input.make_mut()?;
        scale(&mut spectra, pass.scale, !pass.is_inverse)?;
        clear_ends(&mut spectra, points)?;
    }
    let is_in_place = pass.kind == Kind::Complex && input.is_writable();
    let mut out = if is_in_place { input.clone() } else { memory::allocate(device, to, shape)? };

    let (lines, complex) = (out.size() / pass.output_len(), to.complex());
    // Real lines of an odd length go in pairs, so that every call starts aligned.
    let together = if pass.kind != Kind::Complex && points % 2 == 1 { 2 } else { 1 };
    let most_lines = (MOST_POINTS / points / together).max(1) * together;
    for first in (0..lines).step_by(most_lines) {
        let start =
            |x: &Raw| memory::address(x) + (first * (x.size() / lines) * x.dtype().size()) as u64;
        let job = Job { kind: pass.kind, complex, points, lines: most_lines.min(lines - first) };
        // SAFETY: both arrays hold these lines, contiguous and aligned. The output is new or ours
        // alone, and so is the input if it is a spectrum.
        unsafe { job.run(device, start(&input), start(&out), pass.is_inverse)? };
    }
    drop(input);
    if pass.kind != Kind::ToReal {
        scale(&mut out.make_mut()?, pass.scale, pass.kind == Kind::FromReal && pass.is_inverse)?;
    }
    Ok(out)
}

/// Contiguous lines of `dtype`, cut short or padded to `len`, and aligned as complex numbers are.
fn fitted(x: Raw, dtype: DType, len: usize) -> Result<Raw> {
    let axis = x.ndim() - 1;
    let present = x.shape()[axis];
    if present < len {
        let mut shape = Dims::from_slice(x.shape());
        shape[axis] = len;
        let mut padded = memory::filled(x.device(), dtype, &shape, 0)?;
        padded.make_mut()?.part(|all| Ok(all.narrowed(axis, 0..present)))?.copy_from(&x)?;
        return Ok(padded);
    }
    let x = x.narrowed(axis, 0..len);
    let is_aligned = memory::address(&x).is_multiple_of(dtype.complex().size() as u64);
    if is_aligned { x.contiguous_as(dtype) } else { x.copy_as(dtype) }
}

fn scale(values: &mut RawMut<'_>, factor: f64, conjugates: bool) -> Result<()> {
    if factor == 1.0 && !conjugates {
        return Ok(());
    }
    assert!(values.is_contiguous());
    let of_im = if conjugates { -factor } else { factor };
    // SAFETY: the values are contiguous, and ours alone.
    unsafe {
        Launch::new(values.device(), &HEADERS)
            .array("values", values)
            .count("count", values.size())
            .words("f64 of_re", &[factor.to_bits()])
            .words("f64 of_im", &[of_im.to_bits()])
            .run(values.size().div_ceil(BLOCK), "scale_parts(values, count, of_re, of_im)")
    }
}

/// cuFFT's result is undefined unless the first bin is real, and the last of an even length.
fn clear_ends(spectra: &mut RawMut<'_>, points: usize) -> Result<()> {
    assert!(spectra.is_contiguous());
    let lines = spectra.size() / (points / 2 + 1);
    // SAFETY: the spectra are contiguous, and ours alone.
    unsafe {
        Launch::new(spectra.device(), &HEADERS)
            .array("values", spectra)
            .count("lines", lines)
            .count("points", points)
            .run(lines.div_ceil(BLOCK), "clear_ends(values, lines, points)")
    }
}
