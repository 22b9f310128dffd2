//! The rows of `ops::data_type`.

// src/ops/data_type/casting.rs
pub(crate) mod casting {
    crate::ops::signature::functions! {
        chapter data_type;

        /// The values of x cast to dtype. Without copy, an array of that dtype is returned itself.
        fn astype(
            x: Array, dtype: DType, /, *, copy: bool = True, device: Option<Device> = None,
        ) -> Array {
            xp::astype(x, dtype, xp::copy(copy).device(device))
        }

        /// Whether the promotion rules lead from the first dtype to the second.
        fn can_cast(from_: HasDType, to: DType, /) -> Bool { Ok(xp::can_cast(from_, to)) }

        /// The dtype that these arrays, dtypes and numbers promote to.
        #[work(0)]
        fn result_type(arrays_and_dtypes: Variadic<Either<Number, HasDType>>) -> DType {
            if arrays_and_dtypes.clone().all(|item| matches!(item, Either::First(_))) {
                // SciPy catches this kind, which NumPy and array-api-strict raise.
                bail!(Value, "result_type: needs at least one array or dtype");
            }
            xp::result_type(arrays_and_dtypes.map(|item| match item {
                Either::First(number) => xp::DTypeOrScalar::from(number),
                Either::Second(dtype) => dtype.into(),
            }))
        }
    }
}

// src/ops/data_type/kinds.rs
pub(crate) mod kinds {
    crate::ops::signature::functions! {
        chapter data_type;

        /// Whether dtype is of a kind such as "real floating", or of any in a tuple.
        fn isdtype(dtype: DType, kind: OneOrMore<Either<Literal, DType>>) -> Bool {
            { kind }.try_fold(false, |is_found, kind| {
                Ok(is_found | match kind {
                    Either::First(name) => xp::isdtype(dtype, name.parse::<xp::DTypeKind>()?),
                    Either::Second(other) => xp::isdtype(dtype, other),
                })
            })
        }
    }
}

// src/ops/data_type/limits.rs
pub(crate) mod limits {
    crate::ops::signature::functions! {
        chapter data_type;

        /// The limits of a floating dtype, or of the parts of a complex one.
        fn finfo(r#type: HasDType, /) -> FloatInfo(
            bits: i64, eps: f64, max: f64, min: f64, smallest_normal: f64, dtype: DType
        ) {
            let xp::FloatInfo { bits, eps, max, min, smallest_normal, dtype, .. } = xp::finfo(r#type)?;
            Ok((bits, eps, max, min, smallest_normal, dtype))
        }

        /// The limits of an integer dtype.
        fn iinfo(r#type: HasDType, /) -> IntInfo(bits: i64, max: i128, min: i128, dtype: DType) {
            xp::iinfo(r#type).map(|info| (info.bits, info.max, info.min, info.dtype))
        }
    }
}
