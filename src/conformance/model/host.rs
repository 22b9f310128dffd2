//! The suite's own arrays, which owe nothing to the library's.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use ndarray::{ArrayD, ArrayRef, Dimension, IxDyn};
use num_complex::Complex;

use super::layout::Layout;
use super::{Scalar, Step, pool};
use crate::DType;

/// An argument or result of a [`Call`](super::Call): a dtype, a shape and row-major elements.
///
/// An argument also says how it should lie in the subject's memory: see [`HostArray::recipe`].
#[derive(Clone, PartialEq)]
pub struct HostArray {
    dtype: DType,
    shape: Vec<usize>,
    bytes: Arc<Vec<u8>>,
    pub(crate) layout: Layout,
    /// The recipe of a view that shares its base with another argument. A call has one such base.
    pub(super) shared: Option<Arc<(HostArray, Vec<Step>)>>,
}

impl HostArray {
    /// An array of `values` in row-major order, each cast to `dtype`.
    ///
    /// # Panics
    ///
    /// If the number of values does not fit the shape.
    ///
    /// ```
    /// # use xparray::{DType, conformance::HostArray};
    /// let x = HostArray::new(DType::Int8, &[2, 2], [1, 2, 3, 4]);
    /// assert_eq!(x.to_string(), "int8 (2, 2) [1, 2, 3, 4]");
    /// ```
    pub fn new<S: Into<Scalar>>(
        dtype: DType,
        shape: &[usize],
        values: impl IntoIterator<Item = S>,
    ) -> HostArray {
        let mut bytes = Vec::with_capacity(shape.iter().product::<usize>() * dtype.size());
        values.into_iter().for_each(|value| value.into().encode(dtype, &mut bytes));
        HostArray::from_bytes(dtype, shape, bytes)
            .unwrap_or_else(|| panic!("the number of values does not fit shape {shape:?}"))
    }

    /// An array of row-major, little-endian elements, or `None` if they do not fit the shape.
    ///
    /// ```
    /// # use xparray::{DType, conformance::HostArray};
    /// let x = HostArray::from_bytes(DType::UInt16, &[], vec![1, 1]);
    /// assert_eq!(x, Some(HostArray::new(DType::UInt16, &[], [257])));
    /// ```
    pub fn from_bytes(dtype: DType, shape: &[usize], bytes: Vec<u8>) -> Option<HostArray> {
        let length = shape.iter().try_fold(dtype.size(), |length, &n| length.checked_mul(n))?;
        (length == bytes.len()).then(|| HostArray {
            dtype,
            shape: shape.to_vec(),
            bytes: Arc::new(bytes),
            layout: Layout::Contiguous,
            shared: None,
        })
    }

    /// A copy of an `ndarray` array, cast to `dtype`.
    ///
    /// ```
    /// # use xparray::{DType, conformance::HostArray};
    /// let x = HostArray::from_ndarray(DType::Float32, &ndarray::arr1(&[0.5, 2.0]));
    /// assert_eq!(x.shape(), [2]);
    /// ```
    pub fn from_ndarray<S: Into<Scalar> + Copy, D: Dimension>(
        dtype: DType,
        values: &ArrayRef<S, D>,
    ) -> HostArray {
        HostArray::new(dtype, values.shape(), values.iter().copied())
    }

    /// The type of the elements.
    ///
    /// ```
    /// # use xparray::{DType, conformance::HostArray};
    /// assert_eq!(HostArray::new(DType::Int8, &[], [1]).dtype(), DType::Int8);
    /// ```
    pub fn dtype(&self) -> DType {
        self.dtype
    }

    /// The length of each axis.
    ///
    /// ```
    /// # use xparray::{DType, conformance::HostArray};
    /// assert_eq!(HostArray::new(DType::Int8, &[1, 2], [3, 4]).shape(), [1, 2]);
    /// ```
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// The elements in row-major, little-endian order.
    ///
    /// ```
    /// # use xparray::{DType, conformance::HostArray};
    /// assert_eq!(HostArray::new(DType::Int16, &[], [258]).bytes(), [2, 1]);
    /// ```
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The elements as an `ndarray` array, each converted by `convert`.
    ///
    /// ```
    /// # use xparray::{DType, conformance::{HostArray, Scalar}};
    /// let x = HostArray::new(DType::Int8, &[2], [3, 4]);
    /// assert_eq!(x.to_ndarray(Scalar::real).sum(), 7.0);
    /// ```
    pub fn to_ndarray<T>(&self, convert: impl FnMut(Scalar) -> T) -> ArrayD<T> {
        ArrayD::from_shape_vec(self.shape(), self.iter().map(convert).collect())
            .expect("the shape was checked on construction")
    }

    /// A one-dimensional array.
    pub(crate) fn vector<S: Into<Scalar>>(
        dtype: DType,
        values: impl IntoIterator<Item = S>,
    ) -> HostArray {
        let values: Vec<S> = values.into_iter().collect();
        HostArray::new(dtype, &[values.len()], values)
    }

    pub(crate) fn ndim(&self) -> usize {
        self.shape.len()
    }

    pub(crate) fn size(&self) -> usize {
        self.shape.iter().product()
    }

    /// The element at a row-major position.
    #[inline]
    pub(crate) fn get(&self, position: usize) -> Scalar {
        Scalar::decode(self.dtype, self.element(position))
    }

    #[inline]
    fn element(&self, position: usize) -> &[u8] {
        &self.bytes[position * self.dtype.size()..][..self.dtype.size()]
    }

    #[inline]
    pub(crate) fn bits_at(&self, position: usize) -> u128 {
        widened(self.element(position))
    }

    /// The bits of each element, for a reference that only moves them. Zero is zero in every dtype.
    pub(crate) fn bits(&self) -> ArrayD<u128> {
        let bits = self.bytes.chunks_exact(self.dtype.size()).map(widened).collect();
        ArrayD::from_shape_vec(self.shape(), bits).expect("the shape was checked on construction")
    }

    pub(crate) fn from_bits(dtype: DType, bits: &ArrayRef<u128, IxDyn>) -> HostArray {
        HostArray::collect(dtype, bits.shape(), bits.iter().copied())
    }

    /// The contiguous array that `rearrange` makes of the [`bits`](HostArray::bits).
    pub(crate) fn rearranged(
        &self,
        rearrange: impl FnOnce(ArrayD<u128>) -> ArrayD<u128>,
    ) -> HostArray {
        HostArray::from_bits(self.dtype, &rearrange(self.bits()))
    }

    fn collect(dtype: DType, shape: &[usize], bits: impl Iterator<Item = u128>) -> HostArray {
        let (size, mut end) = (dtype.size(), 0);
        // Writing all 16 bytes each time is faster than a copy of varying length.
        let mut bytes = vec![0; shape.iter().product::<usize>() * size + 16];
        bits.for_each(|bits| {
            *bytes[end..].first_chunk_mut().expect("room for one more") = bits.to_le_bytes();
            end += size;
        });
        bytes.truncate(end);
        HostArray::from_bytes(dtype, shape, bytes).expect("as many elements as the shape has")
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = Scalar> + Clone + '_ {
        self.bytes.chunks_exact(self.dtype.size()).map(|bytes| Scalar::decode(self.dtype, bytes))
    }

    pub(crate) fn scalars(&self) -> ArrayD<Scalar> {
        self.to_ndarray(|x| x)
    }

    pub(crate) fn complexes(&self) -> ArrayD<Complex<f64>> {
        self.to_ndarray(Scalar::complex)
    }

    /// A contiguous copy with the element at a row-major position replaced.
    pub(crate) fn with(&self, position: usize, value: impl Into<Scalar>) -> HostArray {
        self.with_all(position..position + 1, value)
    }

    /// As [`with`](HostArray::with), for a range of positions.
    pub(crate) fn with_all(&self, positions: Range<usize>, value: impl Into<Scalar>) -> HostArray {
        let mut element = Vec::new();
        value.into().encode(self.dtype, &mut element);
        let mut bytes = self.bytes.to_vec();
        let run = element.repeat(positions.len());
        bytes[positions.start * element.len()..][..run.len()].copy_from_slice(&run);
        HostArray::from_bytes(self.dtype, &self.shape, bytes).expect("as many bytes as before")
    }

    /// A contiguous array of the elements at the given row-major positions.
    pub(crate) fn gather(
        &self,
        shape: &[usize],
        positions: impl IntoIterator<Item = usize>,
    ) -> HostArray {
        HostArray::collect(self.dtype, shape, positions.into_iter().map(|at| self.bits_at(at)))
    }

    /// A contiguous array of `shape`, with the items along this one's first axis as its pool. They
    /// come in order if there are enough.
    pub(crate) fn spread(&self, shape: &[usize]) -> HostArray {
        let size: usize = shape.iter().product();
        if size <= self.size() {
            return self.cycled(shape);
        }
        let (count, width) = (self.shape[0], self.size() / self.shape[0]);
        let starts = (0..size / width).map(|at| pool::choice(at, count) * width);
        match width {
            1 => self.gather(shape, starts),
            _ => self.gather(shape, starts.flat_map(|start| start..start + width)),
        }
    }

    /// A contiguous array of `shape` that cycles through this one's elements.
    pub(crate) fn cycled(&self, shape: &[usize]) -> HostArray {
        let length = shape.iter().product::<usize>() * self.dtype.size();
        let mut bytes = self.bytes.repeat(length.div_ceil(self.bytes.len().max(1)));
        bytes.truncate(length);
        HostArray::from_bytes(self.dtype, shape, bytes).expect("elements to cycle through")
    }

    /// The same dtype, shape and values, counting the sign of zero but not the bits of a NaN.
    pub(crate) fn same(&self, other: &HostArray) -> bool {
        (self.dtype, &self.shape) == (other.dtype, &other.shape)
            && (self.bytes == other.bytes || self.iter().zip(other.iter()).all(|(a, b)| a.same(b)))
    }
}

impl fmt::Display for HostArray {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let elements = abbreviated(self.size(), |position| self.get(position).to_string());
        write!(f, "{} {} {elements}", self.dtype, tuple(&self.shape))
    }
}

impl fmt::Debug for HostArray {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self} ({:?})", self.layout)
    }
}

/// A bracketed list of `count` items, with the middle of a long one left out.
pub(crate) fn abbreviated(count: usize, item: impl Fn(usize) -> String) -> String {
    let items: Vec<String> = if count <= 16 {
        (0..count).map(item).collect()
    } else {
        (0..6).map(&item).chain(["...".into()]).chain((count - 3..count).map(&item)).collect()
    };
    format!("[{}]", items.join(", "))
}

/// A shape as Python writes it.
pub(crate) fn tuple(shape: &[usize]) -> String {
    let lengths: Vec<String> = shape.iter().map(usize::to_string).collect();
    format!("({}{})", lengths.join(", "), if shape.len() == 1 { "," } else { "" })
}

#[inline]
fn widened(element: &[u8]) -> u128 {
    match *element {
        [a] => a.into(),
        [a, b] => u16::from_le_bytes([a, b]).into(),
        [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
        [a, b, c, d, e, f, g, h] => u64::from_le_bytes([a, b, c, d, e, f, g, h]).into(),
        _ => u128::from_le_bytes(element.try_into().expect("no other size is left")),
    }
}
