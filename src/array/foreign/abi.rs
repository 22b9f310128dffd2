//! The C structures of DLPack 1.0.

use std::ffi::c_void;

use crate::dtype::{Class, DType};
use crate::storage::Device;

pub(super) const VERSION: [u32; 2] = [1, 0];

const CPU: i32 = 1;
const CUDA: i32 = 2;
/// Main memory that CUDA or ROCm has pinned.
const CUDA_HOST: i32 = 3;
const ROCM_HOST: i32 = 11;
/// Its number is 0 whichever GPU it was made for.
pub(super) const CUDA_MANAGED: i32 = 13;

/// DLPack's type and number for a device.
pub fn dlpack_device(device: Device) -> (i32, i32) {
    if let Device::Cuda(index) = device { (CUDA, index as i32) } else { (CPU, 0) }
}

/// The device that works on memory of DLPack's type and number, if we have such a one.
pub fn device_of_dlpack((kind, number): (i32, i32)) -> Option<Device> {
    match kind {
        CPU | CUDA_HOST | ROCM_HOST => Some(Device::HOST),
        CUDA | CUDA_MANAGED => number.try_into().ok().map(Device::Cuda),
        _ => None,
    }
}

pub(super) const READ_ONLY: u64 = 1;
pub(super) const IS_COPIED: u64 = 2;

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub(super) struct DataType {
    pub code: u8,
    pub bits: u8,
    pub lanes: u16,
}

impl From<DType> for DataType {
    fn from(dtype: DType) -> DataType {
        let code = match dtype {
            DType::Bool => 6,
            DType::BFloat16 => 4,
            _ if Class::ComplexFloating.contains(dtype) => 5,
            _ if Class::Floating.contains(dtype) => 2,
            _ if dtype.is_signed_integer() => 0,
            _ => 1,
        };
        DataType { code, bits: 8 * dtype.size() as u8, lanes: 1 }
    }
}

/// `DLTensor`.
#[repr(C)]
pub(super) struct Tensor {
    pub data: *mut c_void,
    pub device_type: i32,
    pub device_id: i32,
    pub ndim: i32,
    pub dtype: DataType,
    pub shape: *const i64,
    /// In elements. Null means row-major order.
    pub strides: *const i64,
    pub byte_offset: u64,
}

/// `DLManagedTensor`.
#[repr(C)]
pub(super) struct Legacy {
    pub tensor: Tensor,
    pub context: *mut c_void,
    pub deleter: Option<unsafe extern "C" fn(*mut Legacy)>,
}

/// `DLManagedTensorVersioned`. Only the fields up to `deleter` are the same in every version.
#[repr(C)]
pub(super) struct Versioned {
    pub version: [u32; 2],
    pub context: *mut c_void,
    pub deleter: Option<unsafe extern "C" fn(*mut Versioned)>,
    pub flags: u64,
    pub tensor: Tensor,
}
