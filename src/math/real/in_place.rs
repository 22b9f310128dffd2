//! The library's real functions on slices, for the `blocks` arms of your own operators.
//!
//! Each replaces every element of a slice of `f32` or `f64`, with the bits and the speed of the
//! array function of its name, on this thread.
//!
//! ```
//! use xparray::{self as xp, array, vectorised};
//!
//! xp::operator! {
//!     /// `x` times its logistic function.
//!     fn silu(x): RealFloating -> Same {
//!         floats => blocks |x, out| {
//!             out.iter_mut().zip(x).for_each(|(out, x)| *out = -x);
//!             vectorised::exp(out);
//!             out.iter_mut().zip(x).for_each(|(out, x)| *out = x / (1.0 + *out));
//!         },
//!         floats => cuda |x| "x / (1 + real_exp(-x))",
//!     }
//! }
//!
//! let x = array![-1.0f32, 0.0, 2.0];
//! assert_eq!(silu(&x)?, &x / (1.0 + (-&x).exp()?));
//! # Ok::<(), xp::Error>(())
//! ```
#![allow(unsafe_code)]

use std::mem::MaybeUninit;

use crate::dtype::Sealed;
use crate::simd::Isa;

type Kernel<T> = fn(Isa, &[T], &mut [MaybeUninit<T>]);

/// A function for both types. Being a static, it is compiled here and not in the caller's crate.
#[doc(hidden)]
#[derive(Debug)]
pub struct Kernels(Kernel<f32>, Kernel<f64>);

/// `f32` or `f64`.
pub trait Float: Sealed + Copy {
    #[doc(hidden)]
    fn replace(values: &mut [Self], kernels: &Kernels);
}

impl Float for f32 {
    fn replace(values: &mut [f32], kernels: &Kernels) {
        replace(values, kernels.0);
    }
}

impl Float for f64 {
    fn replace(values: &mut [f64], kernels: &Kernels) {
        replace(values, kernels.1);
    }
}

fn replace<T: Copy>(values: &mut [T], kernel: Kernel<T>) {
    let mut results = [MaybeUninit::uninit(); 512];
    for part in values.chunks_mut(results.len()) {
        let results = &mut results[..part.len()];
        kernel(Isa::current(), part, results);
        // SAFETY: a kernel initialises all of its output.
        part.copy_from_slice(unsafe { results.assume_init_ref() });
    }
}

macro_rules! unary {
    ($($name:ident $operands:tt = $formula:ty;)*) => { $(unary!($name $operands);)* };
    ($name:ident($x:ident)) => {
        #[doc = concat!("Replaces each element with its `", stringify!($name), "`.")]
        pub fn $name<T: Float>(values: &mut [T]) {
            static KERNELS: Kernels = Kernels(super::$name, super::$name);
            T::replace(values, &KERNELS);
        }
    };
    ($name:ident $several:tt) => {};
}
for_all!(unary);
