//! What cases and references know of the run that they are part of.

use std::sync::Arc;

use crate::DType;
use crate::conformance::model::spec::{self, Bound, Entry, ResultRule};
use crate::conformance::model::{ApiVersion, Call, Kind, Profile, Traits};

/// The function, dtype and subject being checked.
#[derive(Clone, Debug)]
pub(crate) struct Context {
    pub spec: &'static Entry,
    /// The dtype that cases should be about. A reference takes dtypes from the call instead.
    pub dtype: DType,
    pub profile: Arc<Profile>,
}

impl Context {
    /// A call of the function, with no arguments yet.
    pub fn call(&self) -> Call {
        Call::new(&self.spec.name)
    }

    /// The function's error bound for this subject and a result of `dtype`; 0 if it has none.
    pub fn bound(&self, dtype: DType) -> f64 {
        let complex = self.spec.complex_bound.filter(|_| dtype.kind() == Kind::Complex);
        let bound = complex.or(self.spec.bound);
        // `sqrt` has had to round correctly only since 2024.12.
        let is_lax = self.spec.name == "sqrt" && self.profile.api_version < ApiVersion::V2024;
        let chosen = |bound: Bound| if self.profile.strict { bound.tight } else { bound.fair };
        bound.map_or(f64::from(is_lax), chosen)
    }

    /// The dtypes that libraries tune most, and that therefore get the costly cases.
    pub fn is_principal(&self) -> bool {
        use DType::*;
        matches!(self.dtype, Bool | Int32 | Int64 | Float32 | Float64 | Complex128)
    }

    /// The one dtype of a function that gets the costliest cases.
    pub fn is_foremost(&self) -> bool {
        let Profile { default_real, default_int, default_complex, .. } = *self.profile;
        let candidates = [default_real, default_int, default_complex, DType::Bool];
        candidates.into_iter().find(|&dtype| self.spec.allows(dtype)) == Some(self.dtype)
    }

    /// The allowed dtypes that promote with this one, itself included.
    pub fn partners(&self) -> Vec<DType> {
        let promotes = |&other: &DType| spec::promote(self.dtype, other).is_some();
        self.spec.dtypes().into_iter().filter(promotes).collect()
    }

    /// The result's dtype by the rule in `spec/`, for arguments that promote to `promoted`.
    pub fn result_dtype(&self, promoted: DType) -> DType {
        let narrow = promoted.size() < self.profile.default_int.size();
        match (self.spec.result, promoted.kind()) {
            (ResultRule::Bool, _) => DType::Bool,
            (ResultRule::Real, _) => promoted.part(),
            (ResultRule::Complex, _) => promoted.complexified(),
            (ResultRule::Index, _) => self.profile.default_index,
            (ResultRule::Accumulator, Kind::Bool | Kind::Signed) if narrow => {
                self.profile.default_int
            }
            (ResultRule::Accumulator, Kind::Unsigned) if narrow => match self.profile.default_int {
                DType::Int32 => DType::UInt32,
                _ => DType::UInt64,
            },
            (ResultRule::Accumulator, Kind::Real | Kind::Complex)
                if self.profile.api_version == ApiVersion::V2022 =>
            {
                spec::promote(promoted, self.profile.default_real).unwrap_or(promoted)
            }
            _ => promoted,
        }
    }
}
