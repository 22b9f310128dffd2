//! What the standard lets the suite ask of a subject, given its version and its capabilities.

use crate::DType;
use crate::conformance::model::ApiVersion::{self, V2022, V2023, V2024, V2025};
use crate::conformance::model::spec::Entry;
use crate::conformance::model::{
    Call, Form, History, HostArray, Kind, Profile, Scalar, Traits, Value,
};

/// Why a function is not for this kind of subject at all.
pub(crate) fn why_foreign(entry: &Entry, profile: &Profile) -> Option<&'static str> {
    match entry.chapter {
        "extra" if !profile.strict => Some("not in the standard"),
        "namespace" if !profile.runs_programs && entry.dtypes().is_empty() => {
            Some("only a Python library has it")
        }
        _ => None,
    }
}

/// Why the subject need not have a function.
pub(super) fn why_excused(entry: &Entry, profile: &Profile) -> Option<String> {
    if let Some(reason) = why_foreign(entry, profile) {
        Some(reason.into())
    } else if entry.since > Some(profile.api_version) {
        Some(format!("not in version {} of the standard", profile.api_version))
    } else if entry.data_dependent && !profile.data_dependent_shapes {
        Some("the library declares no data-dependent shapes".into())
    } else if profile.lazy_conversions.contains(&entry.name) {
        Some("the library's arrays are lazy".into())
    } else {
        None
    }
}

/// Whether the subject can be expected to answer this call of a function that it has.
pub(super) fn is_asked(entry: &Entry, call: &Call, profile: &Profile) -> bool {
    let needs_writes = call.form == Form::Overwriting || call.history != History::Alone;
    let is_masked = || keys(call).any(|key| key.dtype() == DType::Bool);
    let has_counts = || call.function == "repeat" && call.arrays().len() > 1;
    has_dtypes(call, profile)
        && profile.max_dimensions.is_none_or(|most| call.ndim() <= most)
        && (profile.is_mutable || !needs_writes)
        && (profile.boolean_indexing || !is_masked())
        && (profile.data_dependent_shapes || !has_counts())
        && !(call.writes() && profile.has_read_only_broadcasts && call.array(0).is_broadcast())
        && (profile.api_version == ApiVersion::LATEST || since(entry, call) <= profile.api_version)
}

pub(super) fn has_dtypes(call: &Call, profile: &Profile) -> bool {
    let dtype = |x: &Value| x.as_array().map(HostArray::dtype).or(x.as_dtype());
    call.leaves().filter_map(dtype).all(|dtype| profile.dtypes.contains(&dtype))
}

/// The arrays in a subscript.
fn keys(call: &Call) -> impl Iterator<Item = &HostArray> {
    let key = call.args.get(1).filter(|_| ["__getitem__", "__setitem__"].contains(&call.function));
    key.into_iter().flat_map(Value::leaves).filter_map(Value::as_array)
}

/// The version that gave the function this form of its arguments.
fn since(entry: &Entry, call: &Call) -> ApiVersion {
    if call.program.is_some() {
        return V2022;
    }
    let passes = |name: &str| call.keywords.iter().any(|(keyword, _)| *keyword == name);
    let scalars = || call.args.iter().filter_map(Value::as_scalar);
    let has_scalar = scalars().next().is_some();
    let arrays = call.arrays();
    let is_complex = arrays.iter().any(|x| x.dtype().kind() == Kind::Complex);
    let is_negative = |value: &Value| match value {
        Value::Array(x) => x.iter().any(|index| index.int() < 0),
        _ => value.leaves().iter().any(|x| x.as_scalar().is_some_and(|axis| axis.int() < 0)),
    };
    let has_negative = |name: &str| call.get(name).is_some_and(is_negative);
    match call.function {
        "astype" | "from_dlpack" if passes("device") => V2023,
        "from_dlpack" if passes("copy") => V2023,
        "tensordot" | "linalg.tensordot" if has_negative("axes") => V2023,

        "fft.fftfreq" | "fft.rfftfreq" if passes("dtype") => V2024,
        "conj" | "real" if !is_complex => V2024,
        "mean" if is_complex => V2024,
        "take" if has_negative("indices") => V2024,
        "result_type" | "where" if has_scalar => V2024,
        "__getitem__" if keys(call).any(|key| key.dtype().is_int() && key.ndim() > 0) => V2024,
        "clip" if call.leaves().any(has_nan) => V2024,
        "clip" => V2023,
        _ if entry.chapter == "elementwise" && has_scalar => {
            let is_widened = !is_complex && scalars().any(|x| matches!(x, Scalar::Complex(_)));
            if call.form == Form::Function || is_widened { V2024 } else { V2022 }
        }

        "expand_dims" if matches!(call.get("axis"), Some(Value::Tuple(_))) => V2025,
        "permute_dims" if has_negative("axes") => V2025,
        "searchsorted" if has_scalar => V2025,
        "__setitem__"
            if call.args[2].as_array().is_some_and(|x| x.dtype() != arrays[0].dtype()) =>
        {
            V2025
        }
        _ => V2022,
    }
}

fn has_nan(value: &Value) -> bool {
    value.as_scalar().is_some_and(Scalar::is_nan)
        || value.as_array().is_some_and(|x| x.iter().any(Scalar::is_nan))
}
