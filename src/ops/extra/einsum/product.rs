//! Products of arrays whose axes are known by their labels.

use std::cmp::Reverse;

use super::subscripts::{Label, Labels, Lengths, members, set_of};
use crate::array::{DynArray, Expr};
use crate::dtype::{DType, Dyn};
use crate::error::Result;
use crate::storage::{Raw, Strides, layout};
use crate::{self as xp, backend};

/// An array with a distinct label for each axis, none of which has length 1.
pub(super) struct Factor {
    labels: Vec<Label>,
    elements: Raw,
}

impl Factor {
    /// Takes the diagonal of the axes that share a label.
    pub(super) fn new(x: Raw, of_axes: &[Label]) -> Result<Factor> {
        let (mut labels, mut shape, mut strides) = (Vec::new(), Vec::new(), Vec::new());
        for (axis, label) in of_axes.iter().enumerate().filter(|&(axis, _)| x.shape()[axis] > 1) {
            if let Some(twin) = labels.iter().position(|other| other == label) {
                strides[twin] += x.strides()[axis];
            } else {
                labels.push(*label);
                shape.push(x.shape()[axis]);
                strides.push(x.strides()[axis]);
            }
        }
        Ok(Factor { labels, elements: x.restrided(0, &shape, &strides)? })
    }

    fn axis(&self, label: Label) -> Option<usize> {
        self.labels.iter().position(|&own| own == label)
    }

    /// A view with an axis for each of `labels`, of length 1 where this array has none.
    pub(super) fn arranged(&self, labels: &[Label]) -> Result<Raw> {
        let x = &self.elements;
        let along = |&label| self.axis(label).map_or((1, 0), |at| (x.shape()[at], x.strides()[at]));
        let (shape, strides): (Vec<_>, Strides) = labels.iter().map(along).unzip();
        x.clone().restrided(0, &shape, &strides)
    }

    /// Its labels in a set, in the order of memory, so that their axes merge if they can.
    fn among(&self, set: Labels) -> Vec<Label> {
        let mut labels = Vec::from_iter(self.labels.iter().copied().filter(|l| set >> l & 1 == 1));
        let stride = |label| self.axis(label).map(|at| self.elements.strides()[at].unsigned_abs());
        labels.sort_by_key(|&label| Reverse(stride(label)));
        labels
    }
}

/// Factors that have not been multiplied yet, so that a sum may take them in one pass.
pub(super) struct Product(Vec<Factor>);

impl From<Factor> for Product {
    fn from(only: Factor) -> Product {
        Product(vec![only])
    }
}

impl Product {
    pub(super) fn labels(&self) -> Labels {
        self.0.iter().fold(0, |set, factor| set | set_of(&factor.labels))
    }
}

/// What the steps of one call share.
pub(super) struct Contraction<'a> {
    pub lengths: &'a Lengths,
    pub output: &'a [Label],
    pub dtype: DType,
}

impl Contraction<'_> {
    /// Sums of `bool` are counted, which a float does without wrapping to zero.
    fn working(&self) -> DType {
        if self.dtype == DType::Bool || self.dtype.is_half() { DType::Float32 } else { self.dtype }
    }

    fn factor(&self, labels: Vec<Label>, sums: Raw) -> Result<Factor> {
        let elements = if self.dtype == DType::Bool { sums.cast(DType::Bool)? } else { sums };
        Ok(Factor { labels, elements })
    }

    /// Sums over the labels that are not `kept`, if there are any.
    pub(super) fn reduced(&self, x: Product, kept: Labels) -> Result<Product> {
        if x.labels() & !kept == 0 { Ok(x) } else { self.fused(x, kept).map(Product::from) }
    }

    /// Multiplies out, and sums over the labels that are not `kept`, in one pass.
    pub(super) fn fused(&self, mut x: Product, kept: Labels) -> Result<Factor> {
        let (all, wanted) = (x.labels(), set_of(self.output));
        if x.0.len() == 1 && all & !kept == 0 {
            return Ok(x.0.remove(0));
        }
        let leading = self.output.iter().copied().filter(|label| all >> label & 1 == 1);
        let mut labels = Vec::from_iter(leading.chain(members(all & kept & !wanted)));
        let summed = Vec::from_iter(labels.len()..all.count_ones() as usize);
        labels.extend(members(all & !kept));

        let mut terms: Option<Expr<Dyn>> = None;
        for factor in &x.0 {
            let next = DynArray::adopt(factor.arranged(&labels)?.cast(self.working())?)?.lazy();
            terms = Some(if let Some(terms) = terms { terms * next } else { next });
        }
        let terms = terms.expect("a product has a factor");
        labels.truncate(labels.len() - summed.len());
        let sums = match summed.is_empty() {
            true => terms.eval()?,
            false => xp::sum(terms, xp::axis(&summed[..]).dtype_of(self.working()))?,
        };
        self.factor(labels, sums.into_raw())
    }

    /// The product, summed over the labels that are not `kept`, which both sides have.
    pub(super) fn pair(&self, a: Product, b: Product, kept: Labels) -> Result<Product> {
        let (in_a, in_b) = (a.labels(), b.labels());
        let (all, summed) = (in_a | in_b, in_a & in_b & !kept);
        let joined = |a: Product, b: Product| Product(a.0.into_iter().chain(b.0).collect());
        // Then each of its elements is used once, and to store or rearrange them costs more than
        // a matrix product saves.
        let is_whole = |x: &Product| x.labels() == all;
        if summed == 0 || [&a, &b].into_iter().any(|x| is_whole(x) && x.0.len() > 1) {
            return self.reduced(joined(a, b), kept);
        }
        let (a, b) = (self.fused(a, in_a)?, self.fused(b, in_b)?);
        let larger = if a.elements.size() >= b.elements.size() { &a } else { &b };
        let (batch, inner) = (larger.among(in_a & in_b & kept), larger.among(summed));
        let (rows, columns) = (a.among(!in_b), b.among(!in_a));
        let stack = |x: &Factor, sides: [&[Label]; 2]| {
            let mut shape = self.lengths.shape(&batch);
            shape.extend(sides.map(|side| self.lengths.shape(side).iter().product::<usize>()));
            x.arranged(&[&batch, sides[0], sides[1]].concat()).map(|x| (x, shape))
        };
        let sides = [(stack(&a, [&rows, &inner])?, in_a), (stack(&b, [&inner, &columns])?, in_b)];
        for ((x, shape), labels) in &sides {
            if *labels == all && x.reshaped_view(shape)?.is_none() {
                return self.reduced(joined(a.into(), b.into()), kept);
            }
        }
        let labels = [batch, rows, columns].concat();
        let shape = self.lengths.shape(&labels);
        layout::checked_size(&shape, self.working())?;
        let [a, b] = sides.map(|((x, shape), _)| x.reshaped(&shape)?.cast(self.working()));
        let sums = backend::matmul(&a?, &b?, self.working())?.reshaped(&shape)?;
        self.factor(labels, sums).map(Product::from)
    }
}
