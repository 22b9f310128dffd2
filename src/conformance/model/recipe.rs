//! Builds an argument in its layout, by steps that any subject can take.

use std::ops::Range;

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
        let (layout, ndim) = (self.layout, self.ndim());
        if layout == Layout::Contiguous || ndim == 0 {
            return (self.laid_out(Layout::Contiguous), Vec::new());
        }
        if let Some(axis) = layout.broadcast_axis(ndim) {
            let base = self.narrowed(axis, 0..self.shape()[axis].min(1));
            return (base, vec![Step::Broadcast(self.shape().to_vec())]);
        }

        let order = layout.order(ndim);
        let (mut base_shape, mut slices) = (vec![0; ndim], vec![Slice::default(); ndim]);
        for base_axis in 0..ndim {
            let (skipped, step) = layout.walk(base_axis);
            base_shape[base_axis] = skipped + self.shape()[order[base_axis]] * step.unsigned_abs();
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

    /// Whether a subject builds the array with `broadcast_to`.
    pub(crate) fn is_broadcast(&self) -> bool {
        self.layout.broadcast_axis(self.ndim()).is_some()
    }

    /// The array in another layout. Only the two broadcast layouts change its values.
    pub(crate) fn laid_out(&self, layout: Layout) -> HostArray {
        let mut array = match layout.broadcast_axis(self.ndim()) {
            Some(axis) if self.size() > 0 => self.narrowed(axis, 0..1).broadcast(self.shape()),
            _ => self.clone(),
        };
        array.layout = layout;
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
            for layout in Layout::ALL {
                let values = 0..shape.iter().product::<usize>();
                let array = HostArray::new(DType::Int16, shape, values).laid_out(layout);
                let (base, steps) = array.recipe();
                let rebuilt = steps.iter().fold(base.scalars(), |x, step| match step {
                    Step::Permute(axes) => x.permuted_axes(axes.clone()),
                    Step::Broadcast(shape) => x.broadcast(shape.clone()).unwrap().to_owned(),
                    Step::Slice(slices) => {
                        let slice = |axis: ndarray::AxisDescription| {
                            let Slice { start, step, .. } = slices[axis.axis.0];
                            let [start, step] = [start.unwrap_or(0), step.unwrap_or(1)];
                            ndarray::Slice::new(start as isize, None, step as isize)
                        };
                        x.slice_each_axis(slice).to_owned()
                    }
                });
                assert_eq!(rebuilt, array.scalars(), "{shape:?} {layout:?}");
            }
        }
    }
}
