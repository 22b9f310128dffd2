//! Arrays through `serde`: a struct of `dtype`, `shape` and the `data` in row-major order.
//!
//! A binary format gets the data as little-endian bytes. A format for people gets a list, in which
//! a complex number is a pair, and what JSON cannot spell is `"NaN"`, `"inf"` or `"-inf"`.

use std::fmt;

use num_complex::Complex;
use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};

use crate::array::owned::require_dtype;
use crate::array::{Array, DynArray, Iter, View};
use crate::backend;
use crate::dtype::{DType, Element, ElementType, Scalar, with_element};
use crate::error::{Result, Tuple, bail};
use crate::storage::memory::{try_collect, try_push};
use crate::storage::{Raw, layout};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Array")]
struct Stored<D> {
    dtype: String,
    shape: Vec<usize>,
    data: D,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum NotFinite {
    NaN,
    #[serde(rename = "inf")]
    Infinity,
    #[serde(rename = "-inf")]
    NegativeInfinity,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(untagged)]
enum Real {
    Finite(f64),
    Named(NotFinite),
}

#[derive(Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "an element must be a bool, a number, a pair, \"NaN\", \"inf\" or \"-inf\""
)]
enum Number {
    Bool(bool),
    Signed(i64),
    Unsigned(u64),
    Real(Real),
    Complex([Real; 2]),
}

impl Real {
    fn of(value: f64, dtype: DType) -> Real {
        match value {
            _ if value.is_nan() => Real::Named(NotFinite::NaN),
            f64::INFINITY => Real::Named(NotFinite::Infinity),
            f64::NEG_INFINITY => Real::Named(NotFinite::NegativeInfinity),
            _ if dtype.real() == DType::Float64 => Real::Finite(value),
            // 0.1, not 0.10000000149011612, unless rounding twice would then change it.
            _ => match format!("{:e}", value as f32).parse::<f64>() {
                Ok(short) if short as f32 == value as f32 => Real::Finite(short),
                _ => Real::Finite(value),
            },
        }
    }

    fn value(self) -> f64 {
        match self {
            Real::Finite(value) => value,
            Real::Named(NotFinite::NaN) => f64::NAN,
            Real::Named(NotFinite::Infinity) => f64::INFINITY,
            Real::Named(NotFinite::NegativeInfinity) => f64::NEG_INFINITY,
        }
    }
}

impl Number {
    fn of(scalar: Scalar, dtype: DType) -> Number {
        match scalar {
            Scalar::Bool(value) => Number::Bool(value),
            Scalar::Int(value @ ..0) => Number::Signed(value as i64),
            Scalar::Int(value) => Number::Unsigned(value as u64),
            Scalar::Real(value) => Number::Real(Real::of(value, dtype)),
            Scalar::Complex(z) => Number::Complex([z.re, z.im].map(|part| Real::of(part, dtype))),
        }
    }

    fn scalar(&self) -> Scalar {
        match *self {
            Number::Bool(value) => value.into(),
            Number::Signed(value) => value.into(),
            Number::Unsigned(value) => value.into(),
            Number::Real(real) => real.value().into(),
            Number::Complex([re, im]) => Complex::new(re.value(), im.value()).into(),
        }
    }
}

/// From the host's byte order to little-endian, or back.
fn swap_if_big_endian(bytes: &mut [u8], dtype: DType) {
    if cfg!(target_endian = "big") {
        bytes.chunks_exact_mut(dtype.real().size()).for_each(<[u8]>::reverse);
    }
}

/// A row-major array on the host.
struct Outgoing(Raw);

impl Serialize for Outgoing {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let dtype = self.0.dtype();
        if serializer.is_human_readable() {
            let scalars: Box<dyn ExactSizeIterator<Item = Scalar>> =
                with_element!(dtype, T => Box::new(Iter::<T>::new(&self.0).map(Into::into)));
            return serializer.collect_seq(scalars.map(|scalar| Number::of(scalar, dtype)));
        }
        let mut bytes = std::borrow::Cow::Borrowed(self.0.bytes());
        if cfg!(target_endian = "big") {
            swap_if_big_endian(bytes.to_mut(), dtype);
        }
        serializer.serialize_bytes(&bytes)
    }
}

fn serialize<S: Serializer>(raw: &Raw, serializer: S) -> Result<S::Ok, S::Error> {
    let data = backend::to_host(raw.clone()).and_then(|raw| raw.contiguous());
    let data = Outgoing(data.map_err(ser::Error::custom)?);
    Stored { dtype: raw.dtype().name().into(), shape: raw.shape().to_vec(), data }
        .serialize(serializer)
}

/// With the feature `serde`. `docs/files.md` has the format.
impl<T: ElementType> Serialize for Array<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize(self.raw(), serializer)
    }
}

/// As an [`Array`].
impl<T: ElementType> Serialize for View<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize(self.raw(), serializer)
    }
}

/// The data may come before the dtype that says what they are.
enum Incoming {
    Bytes(Vec<u8>),
    Numbers(Vec<Number>),
}

struct DataVisitor;

impl<'de> Visitor<'de> for DataVisitor {
    type Value = Incoming;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a flat list of elements, or their bytes")
    }

    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<Incoming, E> {
        Ok(Incoming::Bytes(bytes.to_vec()))
    }

    fn visit_byte_buf<E: de::Error>(self, bytes: Vec<u8>) -> Result<Incoming, E> {
        Ok(Incoming::Bytes(bytes))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Incoming, A::Error> {
        let mut numbers = Vec::new();
        while let Some(number) = list.next_element()? {
            try_push(&mut numbers, number).map_err(de::Error::custom)?;
        }
        Ok(Incoming::Numbers(numbers))
    }
}

impl<'de> Deserialize<'de> for Incoming {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // Under `#[serde(flatten)]` even a binary format claims to be for people.
        match deserializer.is_human_readable() {
            true => deserializer.deserialize_any(DataVisitor),
            false => deserializer.deserialize_byte_buf(DataVisitor),
        }
    }
}

fn from_numbers<T: Element>(numbers: &[Number], shape: &[usize]) -> Result<Raw> {
    let elements = numbers.iter().map(|number| number.scalar().to_element::<T>());
    Raw::from_vec(try_collect(elements)?, shape)
}

fn from_bytes(bytes: &[u8], dtype: DType, shape: &[usize]) -> Result<Raw> {
    if layout::checked_size(shape, dtype)? * dtype.size() != bytes.len() {
        bail!(Shape, "{} bytes of {dtype} do not fill shape {}", bytes.len(), Tuple(shape));
    }
    let mut raw = Raw::host_zeros(if dtype == DType::Bool { DType::UInt8 } else { dtype }, shape)?;
    raw.bytes_mut().copy_from_slice(bytes);
    swap_if_big_endian(raw.bytes_mut(), dtype);
    raw.cast(dtype)
}

fn restore(Stored { dtype, shape, data }: Stored<Incoming>) -> Result<DynArray> {
    let Some(dtype) = DType::from_name(&dtype) else { bail!(DType, "{dtype:?} is not a dtype") };
    DynArray::adopt(match data {
        Incoming::Bytes(bytes) => from_bytes(&bytes, dtype, &shape)?,
        Incoming::Numbers(numbers) => {
            with_element!(dtype, T => from_numbers::<T>(&numbers, &shape))?
        }
    })
}

/// With the feature `serde`. The array is on the CPU, and its stored dtype must be `T`'s.
impl<'de, T: ElementType> Deserialize<'de> for Array<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let typed = |array: DynArray| {
            require_dtype(array.dtype(), T::STATIC_DTYPE.unwrap_or(array.dtype()))?;
            Array::adopt(array.into_raw())
        };
        restore(Stored::deserialize(deserializer)?).and_then(typed).map_err(de::Error::custom)
    }
}
