//! Builds an argument in its layout, by steps that any subject can take.

use std::ops::Range;
use std::sync::Arc;

use ndarray::{ArrayD, Axis};

use super::layout::Layout;
use super::{HostArray, Slice};

/// One step from a contiguous array towards a strided one. See [`HostArray::recipe`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Step {
    /// Index with one slice for each axis.
    Slice(Vec<Slice>),
    /// `permute_dims` with these axes.
    Permute(Vec<usize>),
    /// `broadcast_to` this shape.
    Broadcast(Vec<usize>),
}

impl Step {
    /// The bounds of its slices must not be negative, and must be left out if they go backwards.
    fn take<T: Clone>(&self, mut x: ArrayD<T>) -> ArrayD<T> {
        match self {
            Step::Permute(axes) => x.permuted_axes(axes.clone()),
            Step::Broadcast(shape) => {
                x.broadcast(&shape[..]).expect("a shape that fits").to_owned()
            }
            Step::Slice(slices) => {
                x.slice_each_axis_inplace(|axis| {
                    let Slice { start, stop, step } = slices[axis.axis.0];
                    let [start, step] = [start.unwrap_or(0), step.unwrap_or(1)].map(|x| x as isize);
                    ndarray::Slice::new(start, stop.map(|stop| stop as isize), step)
                });
                x
            }
        }
    }
}

impl HostArray {
    /// A contiguous array, and the steps that make this array from it.
    ///
    /// A subject that takes the steps with its own functions gets checked on transposed,
    /// reversed, stepped and broadcast input. One without views can ignore the recipe.
    ///
    /// ```
    /// # use xparray::{DType, conformance::HostArray};
    /// let x = HostArray::new(DType::Int8, &[2], [3, 4]);
    /// assert_eq!(x.recipe(), (x.clone(), vec![]));
    /// ```
    pub fn recipe(&self) -> (HostArray, Vec<Step>) {
        if let Some(shared) = &self.shared {
            return (**shared).clone();
        }
        let (layout, ndim) = (self.layout, self.ndim());
        if layout == Layout::Contiguous || ndim == 0 {
            return (self.laid_out(Layout::Contiguous), Vec::new());
        }
        let Some(axis) = layout.broadcast_axis(ndim) else { return self.strided(layout) };
        let (base, mut steps) = self.narrowed(axis, 0..self.shape()[axis].min(1)).strided(layout);
        steps.push(Step::Broadcast(self.shape().to_vec()));
        (base, steps)
    }

    fn strided(&self, layout: Layout) -> (HostArray, Vec<Step>) {
        let (ndim, order) = (self.ndim(), layout.order(self.ndim()));
        let (mut base_shape, mut slices) = (vec![0; ndim], vec![Slice::default(); ndim]);
        for (&base_axis, length) in order.iter().zip(self.shape()) {
            let (skipped, step) = layout.walk(base_axis);
            base_shape[base_axis] = skipped + length * step.unsigned_abs();
            slices[base_axis].start = (skipped > 0).then_some(skipped as i64);
            slices[base_axis].step = (step != 1).then_some(step as i64);
        }

        // The gaps hold a value that shows in the result if it is read by mistake.
        let gap = HostArray::new(self.dtype(), &[], [77]).bits_at(0);
        let mut base = ArrayD::from_elem(base_shape, gap);
        let view = base.slice_each_axis_mut(|axis| {
            let (skipped, step) = layout.walk(axis.axis.0);
            ndarray::Slice::new(skipped as isize, None, step)
        });
        view.permuted_axes(order.clone()).assign(&self.bits());
        let base = HostArray::from_bits(self.dtype(), &base);

        let sliced = slices.iter().any(|slice| *slice != Slice::default());
        let slice = sliced.then_some(Step::Slice(slices));
        let permute = (!order.is_sorted()).then_some(Step::Permute(order));
        (base, slice.into_iter().chain(permute).collect())
    }

    /// What the steps make of this array, as a view that shares it with the call's other such views.
    pub(crate) fn shared_view(&self, steps: Vec<Step>) -> HostArray {
        let base = self.laid_out(Layout::Contiguous);
        let mut view = base.rearranged(|bits| steps.iter().fold(bits, |x, step| step.take(x)));
        view.shared = Some(Arc::new((base, steps)));
        view
    }

    /// Whether its recipe has steps.
    pub(crate) fn is_strided(&self) -> bool {
        let has_steps = self.shared.as_ref().is_some_and(|shared| !shared.1.is_empty());
        has_steps || self.layout != Layout::Contiguous && self.ndim() > 0
    }

    pub(crate) fn is_shared(&self) -> bool {
        self.shared.is_some()
    }

    /// Whether a subject builds the array with `broadcast_to`.
    pub(crate) fn is_broadcast(&self) -> bool {
        self.layout.broadcast_axis(self.ndim()).is_some()
    }

    /// The array in another layout. Only the broadcast layouts change its values.
    pub(crate) fn laid_out(&self, layout: Layout) -> HostArray {
        let mut array = match layout.broadcast_axis(self.ndim()) {
            Some(axis) if self.size() > 0 => self.narrowed(axis, 0..1).broadcast(self.shape()),
            _ => self.clone(),
        };
        (array.layout, array.shared) = (layout, None);
        array
    }

    /// A contiguous copy of part of one axis.
    pub(crate) fn narrowed(&self, axis: usize, range: Range<usize>) -> HostArray {
        HostArray::from_bits(self.dtype(), &self.bits().slice_axis(Axis(axis), range.into()))
    }

    /// The array repeated to fill a shape that it broadcasts to.
    pub(crate) fn broadcast(&self, shape: &[usize]) -> HostArray {
        if shape == self.shape() {
            return self.clone();
        }
        let trailing = &self.shape()[self.shape().iter().take_while(|&&n| n == 1).count()..];
        if shape.ends_with(trailing) {
            return self.cycled(shape);
        }
        let bits = self.bits();
        HostArray::from_bits(self.dtype(), &bits.broadcast(shape).expect("a shape that fits"))
    }
}

/// The shape that all of `shapes` broadcast to, if there is one.
pub(crate) fn broadcast_shapes<'a>(
    shapes: impl IntoIterator<Item = &'a [usize]>,
) -> Option<Vec<usize>> {
    let mut reversed: Vec<usize> = Vec::new();
    for shape in shapes {
        reversed.resize(reversed.len().max(shape.len()), 1);
        for (common, &length) in reversed.iter_mut().zip(shape.iter().rev()) {
            if *common == 1 {
                *common = length;
            } else if length != 1 && length != *common {
                return None;
            }
        }
    }
    reversed.reverse();
    Some(reversed)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::DType;

    #[test]
    fn every_recipe_rebuilds_its_array() {
        for shape in [&[][..], &[5], &[2, 3], &[2, 0], &[0, 2], &[2, 3, 4]] {
            for layout in Layout::ALL.into_iter().chain([Layout::Rotated, Layout::Tangled]) {
                let values = 0..shape.iter().product::<usize>();
                let array = HostArray::new(DType::Int16, shape, values).laid_out(layout);
                let (base, steps) = array.recipe();
                let rebuilt = steps.iter().fold(base.scalars(), |x, step| step.take(x));
                assert_eq!(rebuilt, array.scalars(), "{shape:?} {layout:?}");
            }
        }
    }
}
