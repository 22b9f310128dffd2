//! netCDF's attributes as xarray writes them to Zarr.

use base64::Engine;
use serde_json::Value;

use super::json;
use crate::dtype::Scalar;
use crate::error::Result;
use crate::io::conventions::{Attribute, Attributes};

pub(super) struct Xarray(Value);

impl Xarray {
    /// Version 2 has the names of the axes in an attribute, and the marker in `fill_value`.
    pub(super) fn of_version_2(mut attributes: Value, fill: &Value) -> Option<Xarray> {
        attributes.get("_ARRAY_DIMENSIONS")?;
        if !fill.is_null() {
            attributes["_FillValue"] = fill.clone();
        }
        Some(Xarray(attributes))
    }

    /// Version 3 has them the other way round.
    pub(super) fn of_version_3(document: &mut Value, rank: usize) -> Option<Xarray> {
        let has_dimensions = rank == 0 || document["dimension_names"].is_array();
        let attributes = document["attributes"].take();
        (has_dimensions || attributes.get("_ARRAY_DIMENSIONS").is_some())
            .then_some(Xarray(attributes))
    }
}

impl Attributes for Xarray {
    const HAS_DEFAULT_FILL: bool = false;

    fn get(&self, name: &str) -> Result<Option<Attribute>> {
        let value = &self.0[name];
        let encoded = |text: &str| {
            let bytes = base64::engine::general_purpose::STANDARD.decode(text).ok()?;
            Some(Scalar::Real(f64::from_le_bytes(bytes.try_into().ok()?)))
        };
        Ok(Some(match value {
            Value::Null => return Ok(None),
            Value::Bool(mark) if name == "_Unsigned" => Attribute::Text(mark.to_string()),
            Value::String(text) => match encoded(text).filter(|_| name == "_FillValue") {
                Some(marker) => Attribute::Numbers(vec![marker]),
                None => Attribute::Text(text.clone()),
            },
            Value::Array(items) => {
                Attribute::Numbers(items.iter().filter_map(json::real).collect())
            }
            _ => Attribute::Numbers(json::real(value).into_iter().collect()),
        }))
    }
}
