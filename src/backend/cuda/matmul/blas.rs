//! Products of floating matrices, by cuBLAS.
#![allow(unsafe_code)]

use std::ptr::null_mut;
use std::sync::{Mutex, PoisonError};

use cudarc::cublas::sys::{
    self, cublasComputeType_t, cublasOperation_t, cublasStatus_t, cudaDataType,
};

use crate::backend::cuda::driver::{Current, Gpu};
use crate::backend::cuda::libraries::Library;
use crate::backend::cuda::memory;
use crate::backend::cuda::walk::Walk;
use crate::dtype::DType;
use crate::error::{Result, bail};
use crate::storage::matrices::{batch_of, last_two};
use crate::storage::{Dims, Raw, RawMut, layout};

const CUBLAS: Library = Library {
    stem: "cublas",
    title: "cuBLAS, which multiplies matrices on a GPU",
    is_present: sys::is_culib_present,
};

/// cuBLAS takes 32-bit sizes.
pub(super) const LONGEST_SIDE: usize = i32::MAX as usize;
/// Some GPUs fail on more than 65,535 matrices. A round number keeps later calls aligned.
const LARGEST_BATCH: usize = 63 * 1024;

fn check(status: cublasStatus_t, doing: &str) -> Result<()> {
    match status {
        cublasStatus_t::CUBLAS_STATUS_SUCCESS => Ok(()),
        cublasStatus_t::CUBLAS_STATUS_ALLOC_FAILED => {
            bail!(Allocation, "the GPU has no room for cuBLAS to {doing}")
        }
        _ => bail!(Device, "cuBLAS could not {doing}: status {}", status as u32),
    }
}

/// One GPU's handle, made at its first use. Calls take turns, since they share its workspace.
#[derive(Default)]
pub(in crate::backend::cuda) struct Blas(Mutex<Option<sys::cublasHandle_t>>);

/// A new handle queues its work on the legacy default stream, as the rest of the back end does.
fn open(gpu: &Current) -> Result<sys::cublasHandle_t> {
    CUBLAS.require(gpu)?;
    let (mut major, mut handle) = (0, null_mut());
    // SAFETY: the library was found, and each call gets room for its answer.
    unsafe {
        let status = sys::cublasGetProperty(sys::libraryPropertyType::MAJOR_VERSION, &mut major);
        check(status, "tell its version")?;
        CUBLAS.require_version(gpu, major)?;
        if sys::cublasCreate_v2(&mut handle) != cublasStatus_t::CUBLAS_STATUS_SUCCESS {
            // It allocates outside our pool, and reports a full GPU in several ways.
            memory::trim(gpu)?;
            check(sys::cublasCreate_v2(&mut handle), "start")?;
        }
        // This adds to the default mode, which has no TF32.
        let mode = sys::cublasMath_t::CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION;
        check(sys::cublasSetMathMode(handle, mode), "set its precision")?;
    }
    Ok(handle)
}

/// A stack in a layout that cuBLAS reads.
struct Operand {
    stack: Raw,
    /// cuBLAS is column-major, so with no operation it sees the transpose of a row-major matrix.
    operation: cublasOperation_t,
    leading: i32,
}

impl Operand {
    fn new(x: &Raw) -> Result<Operand> {
        if let Some(operand) = Operand::in_place(x) {
            return Ok(operand);
        }
        let stack = x.unbroadcast(x.ndim() - 2).copy_as(x.dtype())?.broadcast_to(x.shape())?;
        let leading = last_two(x.shape())[1] as i32;
        Ok(Operand { stack, operation: cublasOperation_t::CUBLAS_OP_N, leading })
    }

    fn in_place(x: &Raw) -> Option<Operand> {
        // Another library's complex numbers may be aligned only as their parts are.
        let is_aligned = memory::address(x).is_multiple_of(x.dtype().size() as u64);
        if !is_aligned || x.strides()[..x.ndim() - 2].iter().any(|&stride| stride < 0) {
            return None;
        }
        let ([rows, columns], [down, across]) = (last_two(x.shape()), last_two(x.strides()));
        let as_lines = |operation, lines: usize, spacing: isize, len: usize, step: isize| {
            let leading = i32::try_from(if lines == 1 { len as isize } else { spacing }).ok()?;
            ((len == 1 || step == 1) && leading as isize >= len as isize).then(|| Operand {
                stack: x.clone(),
                operation,
                leading,
            })
        };
        as_lines(cublasOperation_t::CUBLAS_OP_N, rows, down, columns, across)
            .or_else(|| as_lines(cublasOperation_t::CUBLAS_OP_T, columns, across, rows, down))
    }
}

fn data_type(dtype: DType) -> cudaDataType {
    match dtype {
        DType::Float16 => cudaDataType::CUDA_R_16F,
        DType::BFloat16 => cudaDataType::CUDA_R_16BF,
        DType::Float32 => cudaDataType::CUDA_R_32F,
        DType::Float64 => cudaDataType::CUDA_R_64F,
        DType::Complex64 => cudaDataType::CUDA_C_32F,
        DType::Complex128 => cudaDataType::CUDA_C_64F,
        _ => unreachable!("{dtype} is not floating"),
    }
}

/// A scalar of the precision that is computed in, which serves as real and as complex.
#[repr(C, align(16))]
union Factor {
    single: [f32; 2],
    double: [f64; 2],
}

/// Writes the product of two stacks with the same batch and dtype to a row-major array, which may
/// be `f32` for 16-bit operands. No side is longer than [`LONGEST_SIDE`].
pub(super) fn multiply(a: &Raw, b: &Raw, out: RawMut<'_>) -> Result<()> {
    let ([m, k], [_, n]) = (last_two(a.shape()), last_two(b.shape()));
    let batch = batch_of(a);
    assert!(out.is_contiguous() && batch_of(&out) == batch && last_two(out.shape()) == [m, n]);
    let [m, k, n] = [m, k, n].map(|side| i32::try_from(side).expect("the caller checks the sides"));
    let (kind, out_kind) = (data_type(a.dtype()), data_type(out.dtype()));
    let (precision, one) = if a.dtype().real() == DType::Float64 {
        (cublasComputeType_t::CUBLAS_COMPUTE_64F, Factor { double: [1.0, 0.0] })
    } else {
        (cublasComputeType_t::CUBLAS_COMPUTE_32F, Factor { single: [1.0, 0.0] })
    };
    let zero = Factor { double: [0.0; 2] };
    let (a, b) = (Operand::new(a)?, Operand::new(b)?);
    let stacks = [&a.stack, &b.stack, &*out];

    let gpu = Gpu::enter(out.device())?;
    let mut turn = gpu.blas.0.lock().unwrap_or_else(PoisonError::into_inner);
    let handle = match *turn {
        Some(handle) => handle,
        None => *turn.insert(open(&gpu)?),
    };
    for_each_run(
        stacks,
        |[a_first, b_first, out_first], [a_stride, b_stride, out_stride], count| {
            // A row-major `a b` is a column-major `b a`.
            // SAFETY: each run lies in its stack, `out` is ours alone, and the factors are read at once.
            let status = unsafe {
                sys::cublasGemmStridedBatchedEx(
                    handle,
                    b.operation,
                    a.operation,
                    n,
                    m,
                    k,
                    (&raw const one).cast(),
                    b_first as _,
                    kind,
                    b.leading,
                    b_stride,
                    a_first as _,
                    kind,
                    a.leading,
                    a_stride,
                    (&raw const zero).cast(),
                    out_first as _,
                    out_kind,
                    n,
                    out_stride,
                    count,
                    precision,
                    sys::cublasGemmAlgo_t::CUBLAS_GEMM_DEFAULT,
                )
            };
            check(status, "multiply matrices")
        },
    )
}

/// Covers a batch with runs of evenly spaced matrices, along its longest axis. `visit` gets each
/// stack's first address and stride, and how many matrices there are.
fn for_each_run(
    stacks: [&Raw; 3],
    mut visit: impl FnMut([u64; 3], [i64; 3], i32) -> Result<()>,
) -> Result<()> {
    let batch = batch_of(stacks[0]);
    let mut axes = Walk::row_major(batch, &stacks.map(|x| x.strides()[..batch.len()].into())).axes;
    axes.sort_by_key(|axis| axis.len);
    let longest = axes.pop().expect("a walk has an axis");
    let strides = std::array::from_fn(|which| longest.strides[which] as i64);
    let others: Dims = axes.iter().map(|axis| axis.len).collect();
    let mut index = Dims::from_elem(0, others.len());
    for _ in 0..others.iter().product() {
        for start in (0..longest.len).step_by(LARGEST_BATCH) {
            let firsts = std::array::from_fn(|which| {
                let steps = axes.iter().zip(&index).chain([(&longest, &start)]);
                let offset: usize = steps.map(|(axis, i)| i * axis.strides[which] as usize).sum();
                memory::address(stacks[which]) + (offset * stacks[which].dtype().size()) as u64
            });
            visit(firsts, strides, LARGEST_BATCH.min(longest.len - start) as i32)?;
        }
        layout::advance(&mut index, &others);
    }
    Ok(())
}
