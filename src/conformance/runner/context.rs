//! What cases and references know of the run that they are part of.

use std::sync::Arc;

use crate::DType;
use crate::conformance::model::spec::{self, Entry, ResultRule};
use crate::conformance::model::{Call, Kind, Profile, Traits};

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
        bound.map_or(0.0, |bound| if self.profile.strict { bound.tight } else { bound.fair })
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
            _ => promoted,
        }
    }
}
