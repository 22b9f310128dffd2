//! What the tests of the back end share.

use xparray::Device;

pub const GPU: Device = Device::Cuda(0);
