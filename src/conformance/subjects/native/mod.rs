//! This crate as a subject. No other part of the suite calls the library.

mod algebra;
mod chapters;
mod elementwise;

use crate::conformance::{Call, HostArray, Outcome, Profile, Step, Subject, Value};
use crate::storage::Raw;
use crate::{DType, DynArray, Index, Result, simd};

/// This crate, held to its tight bounds and decided behaviours at every SIMD level of the machine.
///
/// ```
/// use xparray::conformance::{Native, Suite};
///
/// let report = Suite::new().only(["logical_or"]).run(&Native);
/// assert!(report.passed(), "{report}");
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Native;

impl Subject for Native {
    fn name(&self) -> String {
        concat!("xparray ", env!("CARGO_PKG_VERSION")).into()
    }

    fn claims(&self, function: &str) -> bool {
        (cfg!(feature = "linalg") || !function.starts_with("linalg."))
            && (cfg!(feature = "fft") || !function.starts_with("fft."))
    }

    fn profile(&self) -> Profile {
        let variants = simd::levels().iter().map(ToString::to_string).collect();
        Profile { dtypes: DType::ALL.to_vec(), strict: true, variants, ..Profile::default() }
    }

    fn call(&self, call: &Call) -> Outcome {
        simd::with_level(simd::levels()[call.variant()], || {
            evaluate(call).unwrap_or_else(|error| Outcome::Refused(error.to_string()))
        })
    }
}

fn evaluate(call: &Call) -> Result<Outcome> {
    let args =
        Args { call, arrays: call.arrays().into_iter().map(realise).collect::<Result<_>>()? };
    let result =
        [elementwise::call, chapters::call, algebra::call].iter().find_map(|arm| arm(&args));
    let Some(value) = result.transpose()? else { return Ok(Outcome::MissingFunction) };
    Ok(Outcome::Returned { value, inputs: args.arrays().iter().map(host).collect::<Result<_>>()? })
}

/// A call whose arrays have been built.
struct Args<'a> {
    call: &'a Call,
    arrays: Vec<DynArray>,
}

impl Args<'_> {
    /// Every array, in the order of [`Call::arrays`].
    fn arrays(&self) -> &[DynArray] {
        &self.arrays
    }

    /// The positional argument that the function's cases always make an array.
    fn array(&self, position: usize) -> &DynArray {
        self.built(self.call.array(position))
    }

    /// The argument for a parameter, if it is an array.
    fn named(&self, parameter: &str) -> Option<&DynArray> {
        Some(self.built(self.call.get(parameter)?.as_array()?))
    }

    /// The library's array for one of the call's own.
    fn built(&self, array: &HostArray) -> &DynArray {
        let place = self.call.arrays().iter().position(|other| std::ptr::eq(*other, array));
        &self.arrays[place.expect("an array of this call")]
    }
}

/// The library's array with these elements, laid out by the library's own views.
pub(crate) fn realise(array: &HostArray) -> Result<DynArray> {
    let (base, steps) = array.recipe();
    let mut raw = Raw::zeros(base.dtype(), base.shape())?;
    if base.dtype() == DType::Bool {
        raw.elements_mut().iter_mut().zip(base.bytes()).for_each(|(out, &byte)| *out = byte != 0);
    } else {
        raw.bytes_mut().copy_from_slice(base.bytes());
        swap_if_big_endian(base.dtype(), raw.bytes_mut());
    }
    steps.iter().try_fold(DynArray::adopt(raw)?, |x, step| match step {
        Step::Slice(slices) => {
            let index = slices.iter().map(|slice| match (slice.start, slice.step.unwrap_or(1)) {
                (Some(start), step) => Index::stepped(start.., step),
                (None, step) => Index::stepped(.., step),
            });
            x.slice(&index.collect::<Vec<_>>()[..])
        }
        Step::Permute(axes) => DynArray::adopt(x.into_raw().permuted(axes)),
        Step::Broadcast(shape) => DynArray::adopt(x.into_raw().broadcast_to(shape)?),
    })
}

pub(crate) fn host(array: &DynArray) -> Result<HostArray> {
    let mut bytes = array.raw().clone().contiguous()?.bytes().to_vec();
    swap_if_big_endian(array.dtype(), &mut bytes);
    Ok(HostArray::from_bytes(array.dtype(), array.shape(), bytes).expect("a whole array"))
}

fn swap_if_big_endian(dtype: DType, bytes: &mut [u8]) {
    if cfg!(target_endian = "big") {
        bytes
            .chunks_exact_mut(crate::conformance::model::dtypes::Traits::part(dtype).size())
            .for_each(<[u8]>::reverse);
    }
}

fn value(array: &DynArray) -> Result<Value> {
    host(array).map(Value::Array)
}

fn scalar(scalar: crate::conformance::Scalar) -> crate::Scalar {
    match scalar {
        crate::conformance::Scalar::Bool(x) => x.into(),
        crate::conformance::Scalar::Int(x) => x.into(),
        crate::conformance::Scalar::Real(x) => x.into(),
        crate::conformance::Scalar::Complex(z) => z.into(),
    }
}
