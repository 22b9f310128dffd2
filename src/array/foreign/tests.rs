#![allow(unsafe_code)]

use std::sync::Arc;

use super::abi::Versioned;
use super::{DLPack, as_ptr, from_raw_parts};
use crate::{self as xp, DType, DynArray, ErrorKind, Result, array, s};

/// The elements of `dtype` that start `offset` bytes into an aligned copy of `bytes`.
fn over(
    bytes: [u8; 8],
    offset: usize,
    dtype: DType,
    step: isize,
    copy: Option<bool>,
) -> Result<DynArray> {
    let owner = Arc::new(u64::from_ne_bytes(bytes));
    let first = Arc::as_ptr(&owner).cast::<u8>().wrapping_add(offset);
    // SAFETY: the tests keep both elements within the eight bytes.
    unsafe { from_raw_parts(first, dtype, &[2], &[step], owner, copy) }
}

fn tampered(change: impl FnOnce(&mut Versioned)) -> Result<DynArray> {
    let managed = DLPack::versioned(array![[1u8, 2], [3, 4]].t()?, false)?.into_raw();
    // SAFETY: the structure is ours, and the tests make it name no other memory.
    let tensor = unsafe {
        change(managed.cast().as_mut());
        DLPack::from_versioned(managed)
    };
    xp::from_dlpack(tensor, ..)
}

#[test]
fn every_dtype_comes_back_at_the_same_address() -> Result<()> {
    for &dtype in DType::ALL {
        let x = xp::astype(array![[0, 1, 2], [3, 4, 5]], dtype, ..)?.slice(s![..;-1, ..;2])?;
        for tensor in [DLPack::versioned(&x, false)?, DLPack::legacy(&x, false)?] {
            let back = xp::from_dlpack(tensor, ..)?;
            assert_eq!((&back, as_ptr(&back)?), (&x, as_ptr(&x)?));
        }
    }
    Ok(())
}

#[test]
fn the_first_write_copies_and_lets_the_owner_go() -> Result<()> {
    let owner = Arc::new([1u8, 2]);
    // SAFETY: these are the owner's two bytes.
    let mut x =
        unsafe { from_raw_parts(owner.as_ptr(), DType::UInt8, &[2], &[1], owner.clone(), None) }?;
    assert_eq!(Arc::strong_count(&owner), 2);
    x.set(s![0], 9)?;
    assert_eq!((x, *owner, Arc::strong_count(&owner)), (array![9u8, 2].into_dyn(), [1, 2], 1));
    Ok(())
}

#[test]
fn misaligned_elements_and_odd_bools_are_copied_or_refused() -> Result<()> {
    let bytes = [0, 1, 1, 2, 2, 0, 0, 0];
    let cases = [
        (1, DType::UInt16, 2, array![0x0101u16, 0x0202].into_dyn()),
        (6, DType::UInt16, -5, array![0u16, 0x0101].into_dyn()),
        (0, DType::Bool, 3, array![false, true].into_dyn()),
    ];
    for (offset, dtype, step, expected) in cases {
        assert_eq!(over(bytes, offset, dtype, step, None)?, expected);
        let refusal = over(bytes, offset, dtype, step, Some(false)).unwrap_err();
        assert_eq!(refusal.kind(), ErrorKind::Layout);
    }
    assert_eq!(over(bytes, 0, DType::Bool, 2, Some(false))?, array![false, true].into_dyn());
    Ok(())
}

#[test]
fn a_long_chain_of_round_trips_is_freed() -> Result<()> {
    let owner = Arc::new(7u8);
    // SAFETY: this is the owner's byte.
    let mut x = unsafe { from_raw_parts(&*owner, DType::UInt8, &[], &[], owner.clone(), None) }?;
    for _ in 0..100_000 {
        x = xp::from_dlpack(DLPack::versioned(x, false)?, ..)?;
    }
    drop(x);
    assert_eq!(Arc::strong_count(&owner), 1);
    Ok(())
}

#[test]
fn null_strides_mean_row_major_order() -> Result<()> {
    let x = tampered(|managed| managed.tensor.strides = std::ptr::null())?;
    assert_eq!(x, array![[1u8, 2], [3, 4]].into_dyn());
    Ok(())
}

#[test]
fn tensors_that_cannot_be_read_are_refused() {
    let kind = |change: fn(&mut Versioned)| tampered(change).unwrap_err().kind();
    assert_eq!(kind(|managed| managed.version = [2, 0]), ErrorKind::Value);
    assert_eq!(kind(|managed| managed.tensor.device_type = 4), ErrorKind::Value);
    let missing_gpu = |x: &mut Versioned| (x.tensor.device_type, x.tensor.device_id) = (2, 70_000);
    assert_eq!(kind(missing_gpu), ErrorKind::Device);
    assert_eq!(kind(|managed| managed.tensor.data = std::ptr::null_mut()), ErrorKind::Value);
    assert_eq!(kind(|managed| managed.tensor.dtype.lanes = 4), ErrorKind::DType);
    assert_eq!(kind(|managed| managed.tensor.ndim = -1), ErrorKind::Shape);
    assert_eq!(kind(|managed| managed.tensor.shape = std::ptr::null()), ErrorKind::Shape);
}
