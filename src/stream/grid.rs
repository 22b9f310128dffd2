//! Cutting a shape into slabs. The cut never depends on the number of threads.

use smallvec::smallvec;

use crate::dtype::DType;
use crate::error::Result;
use crate::storage::{Dims, Raw, layout};

/// A slab of this size is still in the second-level cache when it has been read.
const SLAB_BYTES: usize = 256 << 10;

/// The most elements in a slab, unless one chunk has more. Narrow dtypes are widened on the way.
pub(crate) fn slab_elements(dtype: DType) -> usize {
    SLAB_BYTES / dtype.size().max(4)
}

/// A box of indices.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Region {
    pub start: Dims,
    pub shape: Dims,
}

impl Region {
    pub(crate) fn whole(shape: &[usize]) -> Region {
        Region { start: smallvec![0; shape.len()], shape: Dims::from_slice(shape) }
    }

    pub(crate) fn ranges(&self) -> impl Iterator<Item = std::ops::Range<usize>> {
        self.start.iter().zip(&self.shape).map(|(&start, len)| start..start + len)
    }

    /// This part of an array.
    pub(crate) fn of(&self, raw: Raw) -> Raw {
        self.ranges().enumerate().fold(raw, |raw, (axis, range)| raw.narrowed(axis, range))
    }

    /// Overwrites this part of an array.
    pub(crate) fn write(&self, whole: &mut Raw, values: &Raw) -> Result<()> {
        whole.make_mut()?.part(|all| Ok(self.of(all)))?.copy_from(values)
    }
}

/// Equal slabs that cover a shape, cut short at its edges.
#[derive(Clone, Debug)]
pub(crate) struct Grid {
    shape: Dims,
    slab: Dims,
    /// The axes, from outermost in storage to innermost.
    order: Dims,
}

impl Grid {
    /// Slabs of as many whole chunks as fit in `elements`, and at least one.
    pub(crate) fn of_chunks(
        shape: &[usize],
        chunk: &[usize],
        order: Dims,
        elements: usize,
    ) -> Grid {
        let mut slab: Dims = chunk.iter().zip(shape).map(|(&c, &len)| c.min(len).max(1)).collect();
        for &axis in order.iter().rev() {
            let room = (elements / slab.iter().product::<usize>()).max(1);
            slab[axis] = (slab[axis] * room).min(shape[axis].max(1));
            if slab[axis] < shape[axis] {
                break;
            }
        }
        Grid { shape: Dims::from_slice(shape), slab, order }
    }

    /// Slabs that are consecutive runs of an array which is stored densely in `order`.
    pub(crate) fn of_runs(shape: &[usize], order: Dims, dtype: DType) -> Grid {
        Grid::of_chunks(shape, &[1; layout::MAX_RANK], order, slab_elements(dtype))
    }

    pub(crate) fn shape(&self) -> &[usize] {
        &self.shape
    }

    pub(crate) fn slab_size(&self) -> usize {
        self.slab.iter().product()
    }

    pub(crate) fn len(&self) -> usize {
        self.shape.iter().zip(&self.slab).map(|(len, &slab)| len.div_ceil(slab)).product()
    }

    /// The slab at `index`, counting in storage order, if there is one.
    pub(crate) fn region(&self, mut index: usize) -> Option<Region> {
        if index >= self.len() {
            return None;
        }
        let mut region = Region::whole(&self.shape);
        for &axis in self.order.iter().rev() {
            let (len, step) = (self.shape[axis], self.slab[axis]);
            region.start[axis] = index % len.div_ceil(step) * step;
            region.shape[axis] = step.min(len - region.start[axis]);
            index /= len.div_ceil(step);
        }
        Some(region)
    }
}
