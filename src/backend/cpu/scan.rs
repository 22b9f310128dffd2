//! Running sums and products along one axis.
//!
//! Sums of floats are grouped in fixed blocks, which makes them faster and more accurate than one
//! long chain, with the same bits on any thread count. Each block starts from exactly the last
//! total of the one before, so the sums of non-negative terms never decrease.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::slice;

use num_complex::Complex;
use num_traits::Num;

use crate::backend;
use crate::backend::cpu::threads;
use crate::dtype::convert::{cast, with_standard_nan};
use crate::dtype::{DType, Element};
use crate::error::Result;
use crate::program::reduction::{Running, Scan};
use crate::simd::Isa;
use crate::storage::memory::try_vec;
use crate::storage::{Dims, Raw};

const GROUP: usize = 8;
const BLOCK: usize = 4096;
/// The columns that one task runs down together.
const COLUMNS: usize = 1024;

trait Scanner {
    type Element: Element;
    type Total: Element;
    /// The result for no elements.
    const INITIAL: u8;
    /// Whether regrouping does no harm and saves time.
    const REGROUPS: bool = false;
    fn combine(total: Self::Total, next: Self::Total) -> Self::Total;
}

/// Sums or products of 64-bit integers, which wrap.
struct Integers<const PRODUCT: bool>;

impl<const PRODUCT: bool> Scanner for Integers<PRODUCT> {
    type Element = i64;
    type Total = i64;
    const INITIAL: u8 = PRODUCT as u8;

    #[inline(always)]
    fn combine(total: i64, next: i64) -> i64 {
        if PRODUCT { total.wrapping_mul(next) } else { total.wrapping_add(next) }
    }
}

/// Sums or products of `T`s in double precision `W`.
struct Floats<T, W, const PRODUCT: bool>(PhantomData<(T, W)>);

impl<T: Element, W: Element + Num, const PRODUCT: bool> Scanner for Floats<T, W, PRODUCT> {
    type Element = T;
    type Total = W;
    const INITIAL: u8 = PRODUCT as u8;
    const REGROUPS: bool = !PRODUCT;

    #[inline(always)]
    fn combine(total: W, next: W) -> W {
        if PRODUCT { total * next } else { total + next }
    }
}

pub(crate) fn scan(scan: Scan<'_>) -> Result<Raw> {
    let result = scan.result;
    let totals = match scan.running {
        Running::Sum => by_dtype::<false>(scan)?,
        Running::Product => by_dtype::<true>(scan)?,
    };
    if result == DType::UInt64 { totals.bitcast(result) } else { totals.cast(result) }
}

fn by_dtype<const PRODUCT: bool>(scan: Scan<'_>) -> Result<Raw> {
    match scan.terms.dtype() {
        DType::Float16 | DType::BFloat16 | DType::Float32 => {
            with::<Floats<f32, f64, PRODUCT>>(scan)
        }
        DType::Float64 => with::<Floats<f64, f64, PRODUCT>>(scan),
        DType::Complex64 => with::<Floats<Complex<f32>, Complex<f64>, PRODUCT>>(scan),
        DType::Complex128 => with::<Floats<Complex<f64>, Complex<f64>, PRODUCT>>(scan),
        _ => with::<Integers<PRODUCT>>(scan),
    }
}

/// The terms as a row-major array of `dtype`.
fn stored(Scan { mut terms, shape, .. }: Scan<'_>, dtype: DType) -> Result<Raw> {
    terms.then_cast(dtype)?;
    match &terms.inputs[..] {
        [x] if terms.steps.is_empty() => x.contiguous(),
        _ => backend::evaluate_row_major(&terms, shape),
    }
}

fn with<S: Scanner>(scan: Scan<'_>) -> Result<Raw> {
    let Scan { axis, include_initial, .. } = scan;
    let (len, skipped) = (scan.shape[axis], usize::from(include_initial));
    let mut shape = Dims::from_slice(scan.shape);
    shape[axis] += skipped;
    let mut out = Raw::host_unfilled(S::Element::DTYPE, &shape)?;
    if include_initial {
        let mut initial = out.make_mut()?.part(|out| Ok(out.narrowed(axis, 0..1)))?;
        initial.copy_from(&Raw::from_element(S::INITIAL))?;
    }
    if scan.shape.contains(&0) {
        return Ok(out);
    }
    let x = stored(scan, S::Element::DTYPE)?;
    let (terms, totals) = (x.elements::<S::Element>(), out.elements_mut::<S::Element>());
    let width: usize = shape[axis + 1..].iter().product();
    let cost = 4 * size_of_val(terms);
    if width > 1 {
        scan_columns::<S>(terms, totals, [len, width], skipped, cost);
    } else if S::REGROUPS && terms.len() == len && threads::count(cost) > 1 {
        scan_long_row::<S>(terms, &mut totals[skipped..], cost)?;
    } else {
        let rows = BLOCK.div_ceil(len);
        let tasks = terms.chunks(rows * len).zip(totals.chunks_mut(rows * (len + skipped)));
        threads::for_each_item(tasks, cost, |_, (terms, totals)| {
            for (terms, totals) in terms.chunks(len).zip(totals.chunks_mut(len + skipped)) {
                scan_row::<S>(terms, &mut totals[skipped..]);
            }
        });
    }
    Ok(out)
}

/// Gives `emit` each running total of at least one term, and returns the last.
#[inline(always)]
fn run<S: Scanner>(terms: &[S::Element], mut emit: impl FnMut(usize, S::Total)) -> S::Total {
    let mut total = cast(terms[0]);
    emit(0, total);
    let groups = if S::REGROUPS { terms[1..].as_chunks::<GROUP>().0 } else { &[] };
    for (place, group) in groups.iter().enumerate() {
        // A group's own totals do not wait for those before it.
        let (before, mut within) = (total, cast(group[0]));
        for (offset, &term) in group.iter().enumerate() {
            within = if offset == 0 { within } else { S::combine(within, cast(term)) };
            total = S::combine(before, within);
            emit(1 + place * GROUP + offset, total);
        }
    }
    for (place, &term) in terms.iter().enumerate().skip(1 + groups.len() * GROUP) {
        total = S::combine(total, cast(term));
        emit(place, total);
    }
    total
}

/// Writes the running totals on top of those `before`, and returns the last.
fn scan_block<S: Scanner>(
    terms: &[S::Element],
    totals: &mut [S::Element],
    before: Option<S::Total>,
) -> S::Total {
    assert!(totals.len() == terms.len());
    // SAFETY: `run` gives only places of `terms`.
    let mut store =
        |place: usize, total: S::Total| unsafe { *totals.get_unchecked_mut(place) = cast(total) };
    let last = match before {
        None => run::<S>(terms, store),
        Some(before) => S::combine(
            before,
            run::<S>(terms, |place, total| store(place, S::combine(before, total))),
        ),
    };
    // Only a block that starts or ends on a total that is not finite can hold a NaN.
    if !before.into_iter().chain([last]).all(|total| cast::<_, Complex<f64>>(total).is_finite()) {
        totals.iter_mut().for_each(|total| *total = with_standard_nan(*total));
    }
    last
}

fn scan_row<S: Scanner>(terms: &[S::Element], totals: &mut [S::Element]) {
    let block = if S::REGROUPS { BLOCK } else { terms.len() };
    let mut before = None;
    for (terms, totals) in terms.chunks(block).zip(totals.chunks_mut(block)) {
        before = Some(scan_block::<S>(terms, totals, before));
    }
}

/// As `scan_row`, with a first pass to find where each block starts.
fn scan_long_row<S: Scanner>(
    terms: &[S::Element],
    totals: &mut [S::Element],
    cost: usize,
) -> Result<()> {
    /// The second pass over this many blocks still finds them in the cache.
    const BLOCKS_AT_ONCE: usize = 64;
    let mut starts = try_vec(BLOCKS_AT_ONCE)?;
    let mut carried = None;
    for (terms, totals) in
        terms.chunks(BLOCKS_AT_ONCE * BLOCK).zip(totals.chunks_mut(BLOCKS_AT_ONCE * BLOCK))
    {
        starts.resize(terms.len().div_ceil(BLOCK), None);
        threads::for_each_item(
            starts.iter_mut().zip(terms.chunks(BLOCK)),
            cost,
            |_, (own, terms)| {
                *own = Some(run::<S>(terms, |_, _| {}));
            },
        );
        for start in &mut starts {
            let own = std::mem::replace(start, carried);
            carried = own.map(|own| carried.map_or(own, |before| S::combine(before, own)));
        }
        threads::for_each_item(
            terms.chunks(BLOCK).zip(totals.chunks_mut(BLOCK)),
            cost,
            |block, (terms, totals)| {
                scan_block::<S>(terms, totals, starts[block]);
            },
        );
    }
    Ok(())
}

/// Runs down the columns of a stack of matrices, whose outputs each have `skipped` more rows on top.
fn scan_columns<S: Scanner>(
    terms: &[S::Element],
    totals: &mut [S::Element],
    [len, width]: [usize; 2],
    skipped: usize,
    cost: usize,
) {
    struct Shared<T>(*mut T);
    // SAFETY: tasks write through the pointer to disjoint places.
    unsafe impl<T> Sync for Shared<T> {}

    let (matrices, tiles) = (terms.len() / (len * width), width.div_ceil(COLUMNS));
    assert!(totals.len() == matrices * (len + skipped) * width);
    let totals = &Shared(totals.as_mut_ptr());
    let stack = BLOCK.div_ceil(len * width);
    threads::for_each(matrices.div_ceil(stack) * tiles, cost, &|task| {
        let (first, column) = (task / tiles * stack, task % tiles * COLUMNS);
        let mut running = vec![S::Total::default(); COLUMNS.min(width - column)];
        Isa::current().run(
            #[inline(always)]
            |_| {
                for matrix in first..matrices.min(first + stack) {
                    for row in 0..len {
                        let terms = &terms[(matrix * len + row) * width + column..];
                        let start = (matrix * (len + skipped) + skipped + row) * width + column;
                        // SAFETY: this is part of one row of the output, in this task's columns.
                        let totals = unsafe {
                            slice::from_raw_parts_mut(totals.0.add(start), running.len())
                        };
                        for ((running, total), &term) in running.iter_mut().zip(totals).zip(terms) {
                            *running = if row == 0 {
                                cast(term)
                            } else {
                                S::combine(*running, cast(term))
                            };
                            *total = with_standard_nan(cast(*running));
                        }
                    }
                }
            },
        );
    });
}
