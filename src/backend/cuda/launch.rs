//! One run of a kernel: its text, its arguments and its grid.
#![allow(unsafe_code)]

use std::collections::HashMap;
use std::ffi::c_void;
use std::fmt::{Display, Write};
use std::ops::Range;
use std::ptr::null_mut;
use std::sync::{PoisonError, RwLock};

use cudarc::driver::sys;
use smallvec::SmallVec;

use super::driver::{Current, Gpu, STREAM, check};
use super::{images, memory};
use crate::dtype::DType;
use crate::error::{Result, bail};
use crate::storage::{Device, Raw};

/// The threads in a block, as in `numbers.cuh`.
pub(super) const BLOCK: usize = 256;
/// The threads in a warp.
pub(super) const WARP: usize = 32;

/// What every GPU takes as a kernel's arguments, less room for padding.
const MOST_ARGUMENT_BYTES: usize = 3584;

/// A file of CUDA C++.
#[derive(Clone, Copy)]
pub(super) struct Header {
    pub name: &'static str,
    pub text: &'static str,
}

/// The [`Header`] in a file beside the caller's.
macro_rules! header {
    ($name:literal) => {
        $crate::backend::cuda::launch::Header { name: $name, text: include_str!($name) }
    };
}
pub(super) use header;

pub(super) const WARPS: Header = header!("warp.cuh");

/// The C++ name of a dtype.
pub(super) fn type_name(dtype: DType) -> &'static str {
    use DType::*;
    match dtype {
        Bool => "bool",
        Int8 => "i8",
        Int16 => "i16",
        Int32 => "i32",
        Int64 => "i64",
        UInt8 => "u8",
        UInt16 => "u16",
        UInt32 => "u32",
        UInt64 => "u64",
        Float16 => "f16",
        BFloat16 => "bf16",
        Float32 => "f32",
        Float64 => "f64",
        Complex64 => "c64",
        Complex128 => "c128",
    }
}

/// The C++ type of an element in memory, where another library's bool may be any byte.
pub(super) fn stored_name(dtype: DType) -> &'static str {
    type_name(if dtype == DType::Bool { DType::UInt8 } else { dtype })
}

/// A C++ type for moving elements unread, which dtypes of one size share.
pub(super) fn word_name(dtype: DType) -> &'static str {
    match dtype.size() {
        // A complex number is aligned only as its parts are.
        _ if dtype != dtype.real() => type_name(dtype),
        1 => "u8",
        2 => "u16",
        4 => "u32",
        _ => "u64",
    }
}

/// Code that is written only if its kernel has to be compiled.
pub(super) trait Generated {
    /// Appends something short that differs whenever the text does.
    fn identify(&self, key: &mut Vec<u8>);
    fn text(&self) -> Result<String>;
}

#[derive(Clone, Copy)]
struct Function(sys::CUfunction);

// SAFETY: the driver's handles may be used from any thread.
unsafe impl Send for Function {}
// SAFETY: as above.
unsafe impl Sync for Function {}

/// The kernels that are loaded on one GPU.
#[derive(Default)]
pub(super) struct Kernels(RwLock<HashMap<Vec<u8>, Function>>);

/// Arguments do not change the text, so a loop compiles its kernels once.
pub(super) struct Launch<'a> {
    device: Device,
    headers: &'a [Header],
    generated: Option<&'a dyn Generated>,
    /// Each declaration ends in a line break.
    parameters: String,
    /// Each argument starts a word, so that it is aligned for any type.
    words: SmallVec<[u128; 48]>,
    arguments: SmallVec<[Range<usize>; 12]>,
}

impl<'a> Launch<'a> {
    /// The headers follow `numbers.cuh`, in order.
    pub(super) fn new(device: Device, headers: &'a [Header]) -> Self {
        let (words, arguments) = Default::default();
        let parameters = String::with_capacity(256);
        Launch { device, headers, generated: None, parameters, words, arguments }
    }

    /// Adds code after the headers.
    pub(super) fn with(&mut self, generated: &'a dyn Generated) -> &mut Self {
        self.generated = Some(generated);
        self
    }

    /// A parameter such as `f64 scale`, whose value has these bytes.
    pub(super) fn bytes(&mut self, declaration: impl Display, bytes: &[u8]) -> &mut Self {
        writeln!(self.parameters, "{declaration}").expect("a string takes any text");
        let start = self.words.len();
        self.words.resize(start + bytes.len().div_ceil(size_of::<u128>()), 0);
        bytemuck::cast_slice_mut(&mut self.words[start..])[..bytes.len()].copy_from_slice(bytes);
        self.arguments.push(start..self.words.len());
        self
    }

    /// A struct whose fields each fill 64-bit words.
    pub(super) fn words(&mut self, declaration: impl Display, words: &[u64]) -> &mut Self {
        self.bytes(declaration, bytemuck::cast_slice(words))
    }

    /// An `i64`.
    pub(super) fn count(&mut self, name: &str, value: usize) -> &mut Self {
        self.words(format_args!("i64 {name}"), &[value as u64])
    }

    /// A pointer to an array's first element, with the array's type.
    pub(super) fn array(&mut self, name: &str, x: &Raw) -> &mut Self {
        self.pointer(stored_name(x.dtype()), name, Some(x))
    }

    /// A pointer of any type to an array's first element, or null.
    pub(super) fn pointer(&mut self, to: impl Display, name: &str, x: Option<&Raw>) -> &mut Self {
        assert!(x.is_none_or(|x| x.device() == self.device));
        self.words(format_args!("{to}* {name}"), &[x.map_or(0, memory::address)])
    }

    /// Queues a kernel whose body is one statement, in a row of blocks.
    ///
    /// # Safety
    /// Each argument must have the size of its parameter. The kernel must keep within its arrays,
    /// and write only what the caller may.
    pub(super) unsafe fn run(&mut self, blocks: usize, body: impl Display) -> Result<()> {
        let Ok(blocks) = i32::try_from(blocks) else {
            bail!(Shape, "the work needs {blocks} blocks of threads, more than a GPU can start");
        };
        if blocks == 0 {
            return Ok(());
        }
        let gpu = Gpu::enter(self.device)?;
        let spilled = self.spill()?;
        let function = self.function(&gpu, &body, spilled.is_some())?;
        let words = self.words.as_mut_ptr();
        let mut arguments: SmallVec<[*mut c_void; 12]> =
            self.arguments.iter().map(|range| words.wrapping_add(range.start).cast()).collect();
        let (grid, block, arguments) = (blocks as u32, BLOCK as u32, arguments.as_mut_ptr());
        // SAFETY: the caller's promise. The driver copies the arguments before it returns.
        let status = unsafe {
            sys::cuLaunchKernel(
                function.0,
                grid,
                1,
                1,
                block,
                1,
                1,
                0,
                STREAM,
                arguments,
                null_mut(),
            )
        };
        check(status, "start a kernel")
    }

    /// Many operands of many axes make the first argument too large, so it goes by way of memory.
    fn spill(&mut self) -> Result<Option<Raw>> {
        if size_of_val(&self.words[..]) <= MOST_ARGUMENT_BYTES {
            return Ok(None);
        }
        let first = &mut self.words[self.arguments[0].clone()];
        let words: Vec<u64> = bytemuck::cast_slice(first).to_vec();
        let stored = memory::transfer(&Raw::from_vec(words, &[2 * first.len()])?, self.device)?;
        first[0] = memory::address(&stored).into();
        Ok(Some(stored))
    }

    fn function(&self, gpu: &Current, body: &dyn Display, is_spilled: bool) -> Result<Function> {
        use std::io::Write;
        let mut key = Vec::with_capacity(512);
        write!(key, "{}{body}\n{is_spilled}", self.parameters).expect("a vector takes any bytes");
        self.headers.iter().for_each(|header| key.extend(header.name.as_bytes()));
        self.generated.inspect(|generated| generated.identify(&mut key));
        let kernels = &gpu.kernels.0;
        if let Some(known) = kernels.read().unwrap_or_else(PoisonError::into_inner).get(&key) {
            return Ok(*known);
        }
        let image = images::image(&self.text(body, is_spilled)?, gpu)?;
        let (mut module, mut function) = (null_mut(), null_mut());
        // SAFETY: the image is whole, and was compiled for this GPU. It is never unloaded.
        unsafe {
            check(sys::cuModuleLoadData(&mut module, image.as_ptr().cast()), "load a kernel")?;
            let status = sys::cuModuleGetFunction(&mut function, module, c"kernel".as_ptr());
            check(status, "load a kernel")?;
        }
        kernels.write().unwrap_or_else(PoisonError::into_inner).insert(key, Function(function));
        Ok(Function(function))
    }

    fn text(&self, body: &dyn Display, is_spilled: bool) -> Result<String> {
        let mut text = String::from(include_str!("numbers.cuh"));
        text.extend(self.headers.iter().map(|header| header.text));
        text.extend(self.generated.map(Generated::text).transpose()?);
        let mut parameters = Vec::from_iter(self.parameters.lines().map(String::from));
        let mut start = String::new();
        if is_spilled {
            let (kind, name) = parameters[0].rsplit_once(' ').expect("a type and a name");
            start = format!("const {kind}& {name} = *spilled;\n  ");
            parameters[0] = format!("const {kind}* __restrict__ spilled");
        }
        Ok(format!(
            "{text}\nextern \"C\" __global__ void __launch_bounds__({BLOCK}) kernel({}) {{\n  \
             {start}{body};\n}}\n",
            parameters.join(", ")
        ))
    }
}
