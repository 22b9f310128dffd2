//! Linear systems, inverses and determinants of a stack.

use super::field::{Field, for_field};
use super::lu;
use super::stack::{Failure, Workspace, finished, for_each_matrix, identities, working_copy};
use crate::dtype::DType;
use crate::error::Result;
use crate::program::decomposition::double;
use crate::storage::Raw;
use crate::storage::matrices::{batch_of, last_two, stacked};

pub(super) fn solve(a: &Raw, b: &Raw) -> Result<Raw> {
    solved(working_copy(a)?, working_copy(b)?, a.dtype())
}

pub(super) fn inverse(x: &Raw) -> Result<Raw> {
    let [n, _] = last_two(x.shape());
    solved(working_copy(x)?, identities(x.dtype(), batch_of(x), n)?, x.dtype())
}

/// Both are working arrays.
fn solved(mut a: Raw, mut b: Raw, dtype: DType) -> Result<Raw> {
    if a.size() > 0 {
        use lu::solve;
        let (batch, [n, _], solve) =
            (stacked(batch_of(&a), &[]), last_two(a.shape()), for_field!(a, solve));
        for_each_matrix(&batch, [&mut a, &mut b], 1, &|parts, workspace| {
            solve(n, parts, workspace)
        })?;
    }
    finished(b, dtype)
}

/// The determinants; or, if `is_split`, their signs and logarithms.
pub(super) fn determinants(x: &Raw, is_split: bool) -> Result<[Raw; 2]> {
    let ([n, _], batch, dtype) = (last_two(x.shape()), batch_of(x), x.dtype());
    let mut logarithms = Raw::host_zeros(DType::Float64, if is_split { batch } else { &[0] })?;
    let mut values = Raw::from_element(1.0).broadcast_to(batch)?.copy_as(double(dtype))?;
    if x.size() > 0 {
        // A transpose has the same determinant, so rows can stand for columns.
        let mut a = x.copy_as(double(dtype))?;
        let one = for_field!(a, one_determinant);
        let arrays = [&mut a, &mut values, &mut logarithms];
        for_each_matrix(batch, arrays, 1, &|parts, workspace| one(n, parts, workspace))?;
    }
    Ok([values.cast(dtype)?, logarithms.cast(dtype.real())?])
}

fn one_determinant<T: Field>(
    n: usize,
    [a, out, logarithm]: [&mut [f64]; 3],
    workspace: &mut Workspace,
) -> Result<(), Failure> {
    let (value, exponent) = lu::determinant::<T>(n, a, workspace)?;
    bytemuck::cast_slice_mut(out)[0] = match logarithm {
        [logarithm] => {
            let magnitude = value.magnitude();
            *logarithm = magnitude.ln() + exponent as f64 * std::f64::consts::LN_2;
            if magnitude == 0.0 { value } else { value.map_parts(|part| part / magnitude) }
        }
        _ if exponent == 0 => value,
        _ => value.map_parts(|part| libm::scalbn(part, exponent.clamp(-4096, 4096) as i32)),
    };
    Ok(())
}
