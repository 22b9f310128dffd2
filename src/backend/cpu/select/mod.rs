//! Gathering, scattering and compressing elements.

mod combine;
mod indexed;
mod mask;
pub(super) mod pack;
mod tile;
mod unpack;

pub(crate) use indexed::{gather, scatter};
pub(crate) use mask::{compress, fill_where, flat_nonzero, nonzero, place_where};

/// Evaluates an expression with the constant `$N` standing for the size of a dtype's elements.
macro_rules! with_size {
    ($dtype:expr, $N:ident => $body:expr) => {
        $crate::backend::cpu::select::with_size!($dtype, [1 2 4 8 16], $N => $body)
    };
    ($dtype:expr, [$($size:literal)*], $N:ident => $body:expr) => {
        match $dtype.size() {
            $($size => {
                const $N: usize = $size;
                $body
            })*
            other => unreachable!("no dtype has {other} bytes"),
        }
    };
}
use with_size;
