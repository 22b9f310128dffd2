//! What a subject says of itself.

use super::ApiVersion;
use super::dtypes::Traits;
use crate::DType;

/// The choices that the standard leaves to a library. Start from the default and change fields.
///
/// ```
/// use xparray::{DType, conformance::Profile};
///
/// let mut profile = Profile::default();
/// profile.dtypes = vec![DType::Float64];
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Profile {
    /// The version of the standard to judge by: the latest unless changed.
    pub api_version: ApiVersion,
    /// The dtypes to check: by default the standard's thirteen. No call uses any other.
    pub dtypes: Vec<DType>,
    /// The default integer dtype: `int64` unless changed.
    pub default_int: DType,
    /// The default real floating dtype: `float64` unless changed.
    pub default_real: DType,
    /// The default complex dtype: `complex128` unless changed.
    pub default_complex: DType,
    /// The dtype of indices: `int64` unless changed.
    pub default_index: DType,
    /// Whether a mask may be an index. On by default.
    pub boolean_indexing: bool,
    /// Whether the shape of a result may depend on elements, as in `nonzero`. On by default.
    pub data_dependent_shapes: bool,
    /// The most axes that an array may have, if there is a limit.
    pub max_dimensions: Option<usize>,
    /// Whether elements can be assigned to. If not, that is one failure. On by default.
    pub is_mutable: bool,
    /// Whether each new shape costs a compilation. Shapes are then dealt among a function's dtypes,
    /// and no argument is strided. Off by default.
    pub compiles_each_shape: bool,
    /// Whether the library promises xparray's tight error bounds, and xparray's behaviour where
    /// the standard leaves it open. Off by default.
    pub strict: bool,
    /// Names for ways of running that must all pass, such as SIMD levels. Each call is made once
    /// for each.
    pub variants: Vec<String>,
    /// The Python module that snippets import as `xp`.
    pub module: String,
    /// The device being judged, if one was chosen. Calls that have no array to follow then get
    /// the keyword `device`.
    pub device: Option<String>,
    /// A Python expression for that device or the default one, if the obvious one will not do.
    pub(crate) device_source: Option<String>,
    /// The library on each device that it lists.
    pub(crate) listed_devices: Vec<Profile>,
    /// Whether a broadcast array is a read-only view. In Rust it is a value like any other.
    pub(crate) has_read_only_broadcasts: bool,
    /// Whether `x += y` changes the array, and does not merely bind `x` to another.
    pub(crate) updates_in_place: bool,
    /// Whether an array shows its elements only after `compute`.
    pub(crate) needs_compute: bool,
    /// The conversions, such as `__bool__`, that are refused because arrays are lazy.
    pub(crate) lazy_conversions: Vec<String>,
    /// Whether the subject lets arguments share memory, and follows a call's history.
    pub(crate) shows_memory: bool,
    /// Whether it runs the Python programs of `spec/`.
    pub(crate) runs_programs: bool,
}

impl Default for Profile {
    fn default() -> Profile {
        Profile {
            api_version: ApiVersion::LATEST,
            dtypes: DType::ALL.iter().copied().filter(|dtype| dtype.is_standard()).collect(),
            default_int: DType::Int64,
            default_real: DType::Float64,
            default_complex: DType::Complex128,
            default_index: DType::Int64,
            boolean_indexing: true,
            data_dependent_shapes: true,
            max_dimensions: None,
            is_mutable: true,
            compiles_each_shape: false,
            strict: false,
            variants: Vec::new(),
            module: "xparray".into(),
            device: None,
            device_source: None,
            listed_devices: Vec::new(),
            has_read_only_broadcasts: false,
            updates_in_place: true,
            needs_compute: false,
            lazy_conversions: Vec::new(),
            shows_memory: false,
            runs_programs: false,
        }
    }
}

impl Profile {
    /// The library on one of the listed devices.
    pub(crate) fn on(&self, place: usize) -> Profile {
        Profile { api_version: self.api_version, ..self.listed_devices[place].clone() }
    }

    /// A Python expression for the device on which arrays are made.
    pub(crate) fn device_source(&self) -> String {
        let named = || self.device.as_ref().map(|name| format!("{name:?}"));
        self.device_source.clone().or_else(named).unwrap_or_else(|| "xp.asarray(0).device".into())
    }
}
