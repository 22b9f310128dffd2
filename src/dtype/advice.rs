//! The cast that an error suggests.

use super::DType;

/// Ends a message with the cast to write. A binding finds this text, and respells it.
pub fn cast_to(dtype: DType) -> String {
    let element = match dtype {
        DType::Complex64 => "Complex<f32>".into(),
        DType::Complex128 => "Complex<f64>".into(),
        _ => dtype.name().replace("float", "f").replace("uint", "u").replace("int", "i"),
    };
    format!("`.astype::<{element}>()?`")
}

impl DType {
    /// Of two dtypes with no common one, that which is better cast, and then the other.
    pub(super) fn by_generality(self, other: DType) -> [DType; 2] {
        let rank = |dtype: DType| {
            let is_floating = dtype.inexact() == dtype;
            (is_floating, dtype != DType::Bool, dtype.size(), dtype.is_signed_integer())
        };
        if rank(self) < rank(other) { [self, other] } else { [other, self] }
    }
}
