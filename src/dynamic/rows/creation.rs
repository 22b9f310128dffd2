//! The rows of `ops::creation`.

// src/ops/creation/convert.rs
pub(crate) mod convert {
    crate::ops::signature::functions! {
        chapter creation;

        /// An array from an array, a number, nested sequences, or another library's array.
        ///
        /// Memory is shared where possible, unless copy is true. An array that needs no change is
        /// returned itself.
        fn asarray(
            obj: Object, /, *,
            dtype: Option<DType> = None, device: Option<Device> = None, copy: Option<bool> = None,
        ) -> Array {
            /// The most general of the dtypes that the numbers get alone.
            fn general_dtype(nested: &Value<'_>) -> xp::Result<DType> {
                match *nested {
                    Value::Scalar(only) => Ok(xp::asarray(only, ..)?.dtype()),
                    Value::Array(ref x) => Ok(x.dtype()),
                    Value::Tuple(ref items) => items.iter().try_fold(DType::Bool, |dtype, item| {
                        Ok(dtype.max(general_dtype(item)?))
                    }),
                    _ => Ok(DType::Int64),
                }
            }

            // Rust has no list of mixed numbers, so each is converted alone, and the results stacked.
            fn convert(
                obj: &Value<'_>,
                dtype: Option<DType>,
                device: Option<Device>,
                copy: Option<bool>,
            ) -> xp::Result<xp::DynArray> {
                let options = xp::dtype_of(dtype).device(device);
                match obj {
                    Value::Array(x) => xp::asarray(&**x, options.copy(copy)),
                    Value::Scalar(only) => xp::asarray(*only, options),
                    Value::Tuple(items) => {
                        let dtype = dtype.map_or_else(|| general_dtype(obj), Ok)?;
                        let rows = items.iter().map(|item| convert(item, Some(dtype), device, None));
                        match items.len() {
                            0 => xp::empty(0, xp::dtype_of(dtype).device(device)),
                            _ => xp::stack(rows.collect::<xp::Result<Vec<_>>>()?, 0),
                        }
                    }
                    _ => bail!(Value, "asarray: 'obj' must be {}", Kind::Object),
                }
            }

            convert(obj, dtype, device, copy)
        }

        /// An array over the memory of any object that has __dlpack__, or a copy of it.
        fn from_dlpack(
            x: Object, /, *, device: Option<Device> = None, copy: Option<bool> = None,
        ) -> Array {
            let Some(x) = x.as_array() else { bail!(Value, "from_dlpack: 'x' must be an array") };
            xp::from_dlpack(xp::foreign::DLPack::versioned(x, false)?, xp::copy(copy).device(device))
        }
    }
}

// src/ops/creation/filled.rs
pub(crate) mod filled {
    crate::ops::signature::functions! {
        chapter creation;

        /// An array of arbitrary values.
        #[work(shape.product())]
        fn empty(shape: Ints, *, dtype: Option<DType> = None, device: Option<Device> = None) -> Array {
            xp::empty(shape, xp::dtype_of(dtype).device(device))
        }

        /// An array of arbitrary values with the shape of x.
        fn empty_like(
            x: Like, /, *, dtype: Option<DType> = None, device: Option<Device> = None,
        ) -> Array {
            xp::empty_like(x, xp::dtype_of(dtype).device(device))
        }

        /// An array of ones.
        #[work(shape.product())]
        fn ones(shape: Ints, *, dtype: Option<DType> = None, device: Option<Device> = None) -> Array {
            xp::ones(shape, xp::dtype_of(dtype).device(device))
        }

        /// An array of ones with the shape of x.
        fn ones_like(
            x: Like, /, *, dtype: Option<DType> = None, device: Option<Device> = None,
        ) -> Array {
            xp::ones_like(x, xp::dtype_of(dtype).device(device))
        }

        /// An array of zeros.
        #[work(shape.product())]
        fn zeros(shape: Ints, *, dtype: Option<DType> = None, device: Option<Device> = None) -> Array {
            xp::zeros(shape, xp::dtype_of(dtype).device(device))
        }

        /// An array of zeros with the shape of x.
        fn zeros_like(
            x: Like, /, *, dtype: Option<DType> = None, device: Option<Device> = None,
        ) -> Array {
            xp::zeros_like(x, xp::dtype_of(dtype).device(device))
        }

        /// An array whose elements are all fill_value.
        #[work(shape.product())]
        fn full(
            shape: Ints, fill_value: Number, *,
            dtype: Option<DType> = None, device: Option<Device> = None,
        ) -> Array {
            xp::full(shape, fill_value, xp::dtype_of(dtype).device(device))
        }

        /// An array with the shape of x whose elements are all fill_value.
        fn full_like(
            x: Like, /, fill_value: Number, *,
            dtype: Option<DType> = None, device: Option<Device> = None,
        ) -> Array {
            xp::full_like(x, fill_value, xp::dtype_of(dtype).device(device))
        }
    }
}

// src/ops/creation/grids.rs
pub(crate) mod grids {
    crate::ops::signature::functions! {
        chapter creation;

        /// A matrix with ones on diagonal k and zeros elsewhere.
        #[work(match n_cols {
            Value::None => n_rows.product().saturating_pow(2),
            n_cols => product([n_rows.product(), n_cols.product()]),
        })]
        fn eye(
            n_rows: i64, n_cols: Option<i64> = None, /, *,
            k: i128 = 0, dtype: Option<DType> = None, device: Option<Device> = None,
        ) -> Array {
            xp::eye([n_rows, n_cols.unwrap_or(n_rows)], xp::dtype_of(dtype).device(device).k(k))
        }

        /// Coordinate arrays for the grid that these one-dimensional arrays span.
        #[work(product(arrays.items().iter().map(Value::size)))]
        fn meshgrid(arrays: Variadic<Array>, indexing: Literal["xy", "ij"] = "xy") -> Arrays {
            xp::meshgrid(arrays, indexing.parse::<xp::Indexing>()?)
        }

        /// Each matrix of x with zeros above diagonal k.
        fn tril(x: Array, /, *, k: i128 = 0) -> Array { xp::tril(x, k) }

        /// Each matrix of x with zeros below diagonal k.
        fn triu(x: Array, /, *, k: i128 = 0) -> Array { xp::triu(x, k) }
    }
}

// src/ops/creation/ranges.rs
pub(crate) mod ranges {
    crate::ops::signature::functions! {
        chapter creation;

        /// Values from start up to but not including stop, step apart. One argument is the stop.
        #[work(((stop.roughly() - start.roughly()) / step.roughly()).abs() as usize)]
        fn arange(
            start: Number, /, stop: Option<Number> = None, step: Number = 1, *,
            dtype: Option<DType> = None, device: Option<Device> = None,
        ) -> Array {
            let (start, stop) = stop.map_or((xp::Scalar::Int(0), start), |stop| (start, stop));
            xp::arange(start, stop, step, xp::dtype_of(dtype).device(device))
        }

        /// num evenly spaced values from start to stop.
        #[work(num.product())]
        fn linspace(
            start: Inexact, stop: Inexact, /, num: i64, *,
            dtype: Option<DType> = None, device: Option<Device> = None, endpoint: bool = True,
        ) -> Array {
            xp::linspace(start, stop, num, xp::dtype_of(dtype).device(device).endpoint(endpoint))
        }
    }
}
