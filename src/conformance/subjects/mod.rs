//! The libraries that the suite can judge as they are.

pub(super) mod native;
pub mod python;
