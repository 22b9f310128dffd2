//! Runs a routine tile by tile, when an input lies across the output's rows.
#![allow(unsafe_code)]

use smallvec::SmallVec;

use super::interpreter::Interpreter;
use super::routine::Routine;
use crate::backend::cpu::memory::rectangle::{self, Grid};
use crate::backend::cpu::memory::walk::Walk;
use crate::backend::cpu::threads;
use crate::simd::Isa;
use crate::storage::{Dims, Raw};

/// The bytes of each column of a tile, which is what one read from a transposed input gets.
const COLUMN_BYTES: usize = 256;
const COLUMNS: usize = 256;
/// Below this length on either axis, rows gathered one after another stay in the cache anyway.
const SHORTEST_SIDE: usize = 32;

/// The axis along which some input is adjacent in memory, if that is not the innermost of `order`.
pub(super) fn transposed_axis(
    routine: &Routine<'_>,
    shape: &[usize],
    order: &[usize],
) -> Option<usize> {
    let mut axes = order.iter().rev().copied().filter(|&axis| shape[axis] > 1);
    let inner = axes.next().filter(|&inner| shape[inner] >= SHORTEST_SIDE)?;
    routine
        .inputs
        .iter()
        .filter(|input| !input.is_contiguous() || inner + 1 != shape.len())
        .find_map(|input| {
            let strides = input.broadcast_strides(shape.len());
            let is_across =
                |&axis: &usize| strides[axis].abs() == 1 && shape[axis] >= SHORTEST_SIDE;
            axes.clone().find(is_across).filter(|_| strides[inner].abs() > 2)
        })
}

/// An array as a stack of planes.
struct Planes {
    corners: Walk,
    strides: [isize; 2],
    element_size: usize,
}

impl Planes {
    fn new(raw: &Raw, shape: &[usize], outer: &[usize], plane: [usize; 2]) -> Planes {
        let (strides, element_size) = (raw.broadcast_strides(shape.len()), raw.dtype().size());
        let strides = plane.map(|axis| strides[axis] * element_size as isize);
        Planes { corners: Walk::new(raw, shape, outer), strides, element_size }
    }

    fn tile(&self, plane: usize, row: usize, column: usize) -> Grid {
        Grid { first: self.corners.address(plane), strides: self.strides }.at(row, column)
    }

    fn has_adjacent_rows(&self) -> bool {
        self.strides[1] == self.element_size as isize
    }
}

/// # Safety
/// As for [`super::run`].
pub(super) unsafe fn run(routine: &Routine<'_>, outs: &[&Raw], order: &[usize], across: usize) {
    let (out, others) = outs.split_last().expect("a routine has an output");
    let shape = out.shape();
    let mut outer: Dims =
        order.iter().copied().filter(|&axis| axis != across && shape[axis] > 1).collect();
    let plane = [across, outer.pop().expect("a transposed input has two axes")];
    let [rows, columns] = plane.map(|axis| shape[axis]);
    let inputs: SmallVec<[Planes; 3]> =
        routine.inputs.iter().map(|input| Planes::new(input, shape, &outer, plane)).collect();
    let output = Planes::new(out, shape, &outer, plane);
    let others = Vec::from_iter(others.iter().map(|out| Planes::new(out, shape, &outer, plane)));

    let tile_rows = COLUMN_BYTES / routine.widest();
    // An odd number of cache lines keeps a tile's rows out of each other's cache sets.
    let pitch = COLUMNS * routine.widest() + 64;
    let bands = rows.div_ceil(tile_rows);
    let cost = out.size().saturating_mul(2 * routine.cost());
    threads::for_each(out.size() / (rows * columns) * bands, cost, &|task| {
        let isa = Isa::current();
        let mut interpreter =
            Interpreter::new(routine, COLUMNS, (inputs.len() + 1) * tile_rows * pitch);
        let spare = interpreter.spare();
        let staging = |place: usize, array: &Planes| Grid {
            first: spare.wrapping_add(place * tile_rows * pitch),
            strides: [pitch as isize, array.element_size as isize],
        };
        let (plane, row) = (task / bands, task % bands * tile_rows);
        for column in (0..columns).step_by(COLUMNS) {
            let extent = [tile_rows.min(rows - row), COLUMNS.min(columns - column)];
            let with_adjacent_rows = |(place, input): (usize, &Planes)| {
                let tile = input.tile(plane, row, column);
                if input.has_adjacent_rows() {
                    return tile;
                }
                // SAFETY: the tile is within the input, and the staging area holds any tile.
                unsafe {
                    rectangle::copy(isa, input.element_size, tile, staging(place, input), extent)
                };
                staging(place, input)
            };
            let tiles: SmallVec<[Grid; 3]> =
                inputs.iter().enumerate().map(with_adjacent_rows).collect();
            let destination = output.tile(plane, row, column);
            let target = if output.has_adjacent_rows() {
                destination
            } else {
                staging(inputs.len(), &output)
            };
            for line in 0..extent[0] {
                for (input, tile) in interpreter.inputs().iter_mut().zip(&tiles) {
                    *input = tile.at(line, 0).first;
                }
                // SAFETY: each pointer reaches one row of a tile, and tasks write disjoint tiles.
                unsafe {
                    interpreter.compute(extent[1], Some(target.at(line, 0).first));
                    for (other, &step) in others.iter().zip(&routine.kept) {
                        let (size, first) = (other.element_size, interpreter.result_of(step));
                        let result = Grid { first, strides: [0, size as isize] };
                        let home = other.tile(plane, row + line, column);
                        rectangle::copy(isa, size, result, home, [1, extent[1]]);
                    }
                }
            }
            if !output.has_adjacent_rows() {
                // SAFETY: the staging area holds the finished tile.
                unsafe { rectangle::copy(isa, output.element_size, target, destination, extent) };
            }
        }
    });
}
