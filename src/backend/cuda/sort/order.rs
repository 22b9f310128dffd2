//! How the bits of a dtype are ordered: `Order` in `order.cuh`.

use half::{bf16, f16};

use crate::backend::cuda::launch::{Header, Launch, header, word_name};
use crate::dtype::{Class, DType};

pub(super) const ORDER: Header = header!("order.cuh");

#[derive(Clone, Copy)]
pub(super) struct Order {
    pub dtype: DType,
    pub descending: bool,
}

impl Order {
    /// Adds the parameter `order`.
    pub(super) fn pass(self, launch: &mut Launch<'_>) {
        let Order { dtype, descending } = self;
        let is_signed = dtype.is_signed_integer() || Class::RealFloating.contains(dtype);
        let sign = u64::from(is_signed) << (8 * dtype.size() - 1);
        let infinity = match dtype {
            DType::Float16 => f16::INFINITY.to_bits().into(),
            DType::BFloat16 => bf16::INFINITY.to_bits().into(),
            DType::Float32 => f32::INFINITY.to_bits().into(),
            DType::Float64 => f64::INFINITY.to_bits(),
            _ => 0,
        };
        let reversal = if descending { u64::MAX } else { 0 };
        launch
            .words(format_args!("Order<{}> order", word_name(dtype)), &[sign, infinity, reversal]);
    }
}
