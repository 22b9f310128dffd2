//! Element types, their classes, promotion and casts.

pub(crate) mod advice;
pub mod class;
pub(crate) mod convert;
mod element;
pub(crate) mod promote;
mod scalar;
mod tag;

pub use class::Class;
pub use element::{
    ComplexFloating, Dyn, Element, ElementType, FloatType, Floating, FullPrecision, Integer,
    IntegerOrBool, Numeric, RealFloating, RealValued,
};
pub(crate) use element::{Sealed, with_element};
pub use promote::Promote;
pub use scalar::Scalar;
pub use tag::DType;
