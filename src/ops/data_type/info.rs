//! What this library supports: the standard's `__array_namespace_info__`.

use std::ops::RangeFull;

use super::kinds::DTypeKinds;
use crate::dtype::DType;
use crate::storage::Device;
use crate::storage::layout::MAX_RANK;

/// The optional parts of the standard. See [`capabilities`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Capabilities {
    /// Whether a bool array can be an index.
    pub boolean_indexing: bool,
    /// Whether there are functions, such as `nonzero`, whose result's shape depends on the elements.
    pub data_dependent_shapes: bool,
    /// The most axes that an array can have.
    pub max_dimensions: usize,
}

/// The dtypes that functions choose when none is given. See [`default_dtypes`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DefaultDTypes {
    /// For real numbers.
    pub real_floating: DType,
    /// For complex numbers.
    pub complex_floating: DType,
    /// For integers.
    pub integral: DType,
    /// For indices.
    pub indexing: DType,
}

impl From<RangeFull> for Device {
    fn from(_: RangeFull) -> Device {
        default_device()
    }
}

/// Which optional parts of the standard are there.
///
/// ```
/// assert_eq!(xparray::info::capabilities().max_dimensions, 64);
/// ```
pub fn capabilities() -> Capabilities {
    Capabilities { boolean_indexing: true, data_dependent_shapes: true, max_dimensions: MAX_RANK }
}

/// Where new arrays live unless a device is given.
///
/// ```
/// assert_eq!(xparray::info::default_device(), xparray::Device::Cpu);
/// ```
pub fn default_device() -> Device {
    Device::default()
}

/// Every device that arrays can live on: the CPU, and then each GPU that CUDA can use.
///
/// ```
/// assert!(xparray::info::devices().contains(&xparray::Device::Cpu));
/// ```
pub fn devices() -> Vec<Device> {
    crate::backend::devices()
}

/// The default dtypes on a device, or with `..` on the default one.
///
/// ```
/// assert_eq!(xparray::info::default_dtypes(..).indexing, xparray::DType::Int64);
/// ```
pub fn default_dtypes(device: impl Into<Device>) -> DefaultDTypes {
    let _all_alike: Device = device.into();
    DefaultDTypes {
        real_floating: DType::Float64,
        complex_floating: DType::Complex128,
        integral: DType::Int64,
        indexing: DType::Int64,
    }
}

/// The standard's dtypes of some kinds that a device supports. Either argument can be `..`.
///
/// The standard has no `f16` or `bf16`, so they are left out; [`DType::ALL`] has them.
///
/// ```
/// # use xparray::{self as xp, DType, DTypeKind};
/// assert_eq!(xp::info::dtypes(.., DTypeKind::RealFloating), [DType::Float32, DType::Float64]);
/// ```
pub fn dtypes(device: impl Into<Device>, kind: impl DTypeKinds) -> Vec<DType> {
    let _all_alike: Device = device.into();
    DType::ALL.iter().copied().filter(|&dtype| !dtype.is_half() && kind.includes(dtype)).collect()
}
