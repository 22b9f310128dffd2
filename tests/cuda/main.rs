//! The CUDA back end. These need a GPU, or else `tests/cuda-standin/run` before the command.

mod algebra;
mod elementwise;
mod folds;
mod kernels;
mod kit;
mod layouts;
mod random;
mod selection;
mod sorting;
mod support;
mod surface;
