//! The C structures of DLPack 1.0.

use std::ffi::c_void;

use crate::dtype::{Class, DType};

pub(super) const VERSION: [u32; 2] = [1, 0];

pub(super) const CPU: i32 = 1;
/// Main memory, and the kinds of it that CUDA and ROCm pin.
pub(super) const HOST_DEVICES: [i32; 3] = [CPU, 3, 11];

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
