//! What a worker says of its library.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::DType;
use crate::conformance::model::{ApiVersion, Profile, Traits};

#[derive(Debug, Deserialize)]
pub(super) struct Namespace {
    pub version: String,
    pub extensions: Vec<String>,
    pub unusable_devices: Vec<String>,
    api_version: String,
    boolean_indexing: bool,
    data_dependent_shapes: bool,
    max_dimensions: Option<usize>,
    is_mutable: bool,
    updates_in_place: bool,
    compiles_each_shape: bool,
    needs_compute: bool,
    lazy_conversions: Vec<String>,
    main: Device,
    listed_devices: Vec<Device>,
}

#[derive(Debug, Deserialize)]
struct Device {
    dtypes: Vec<String>,
    defaults: BTreeMap<String, Option<String>>,
    /// The library's name for it, unless it is merely the default.
    name: Option<String>,
    /// A Python expression for it.
    source: Option<String>,
}

impl Namespace {
    pub fn profile(&self, module: &str) -> Profile {
        let listed_devices = self.listed_devices.iter().map(|x| self.on(x, module)).collect();
        Profile { listed_devices, ..self.on(&self.main, module) }
    }

    fn on(&self, device: &Device, module: &str) -> Profile {
        let usual = Profile::default();
        let strict = module == usual.module;
        let dtypes = device.dtypes.iter().filter_map(|name| DType::from_name(name));
        let default = |kind: &str| DType::from_name(device.defaults.get(kind)?.as_ref()?);
        let default_int = default("integral").unwrap_or(usual.default_int);
        Profile {
            api_version: ApiVersion::nearest(&self.api_version),
            dtypes: dtypes.filter(|dtype| strict || dtype.is_standard()).collect(),
            default_int,
            default_real: default("real floating").unwrap_or(usual.default_real),
            default_complex: default("complex floating").unwrap_or(usual.default_complex),
            default_index: default("indexing").unwrap_or(default_int),
            boolean_indexing: self.boolean_indexing,
            data_dependent_shapes: self.data_dependent_shapes,
            max_dimensions: self.max_dimensions,
            is_mutable: self.is_mutable,
            compiles_each_shape: self.compiles_each_shape,
            strict,
            module: module.into(),
            device: device.name.clone(),
            device_source: device.source.clone(),
            has_read_only_broadcasts: true,
            updates_in_place: self.updates_in_place,
            needs_compute: self.needs_compute,
            lazy_conversions: self.lazy_conversions.clone(),
            shows_memory: true,
            runs_programs: true,
            ..usual
        }
    }
}
