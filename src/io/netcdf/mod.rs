//! netCDF files. The classic formats are their own, and version 4 is HDF5.

pub(super) mod classic;
pub(super) mod version4;
