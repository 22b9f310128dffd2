//! `xparray.random`: a generator, whose methods call the table's functions with its state.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyTuple, PyType};
use xparray::{self as xp, Device, dynamic};

use crate::arguments::{is_tuple_or_list, map_items, wrong_type};
use crate::array::Array;

/// A source of random arrays, as it is after this many calls. default_rng makes one.
///
/// A seed gives the same numbers on any device and number of threads, and in Rust. Copies and
/// pickles carry on from the same state. Threads may share one, and no two calls then get the same
/// numbers.
#[pyclass(module = "xparray.random", frozen)]
struct Generator {
    seed: u64,
    calls: AtomicU64,
}

type Object<'py> = Bound<'py, PyAny>;

impl Generator {
    /// Without a size, a single value on the CPU comes as a number, which goes with any array.
    fn draw<'py>(
        &self,
        name: &str,
        args: &Bound<'py, PyTuple>,
        kwargs: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Object<'py>> {
        let py = args.py();
        let keywords = kwargs.map_or_else(|| Ok(PyDict::new(py)), |given| given.copy())?;
        for (keyword, value) in [("seed", self.seed), ("call", self.calls.fetch_add(1, Relaxed))] {
            if keywords.contains(keyword)? {
                let message = format!("{name}() got an unexpected keyword argument '{keyword}'");
                return Err(PyTypeError::new_err(message));
            }
            keywords.set_item(keyword, value)?;
        }
        let result = py.import("xparray.random")?.call_method(name, args, Some(&keywords))?;

        let array = result.cast_exact::<Array>()?.get();
        if !array.lengths().is_empty() || array.location() != Device::Cpu {
            return Ok(result);
        }
        let place = dynamic::find(&format!("random.{name}")).and_then(|f| f.place_of("size").ok());
        let size = keywords.get_item("size")?.or_else(|| args.get_item(place?).ok());
        if size.is_none_or(|size| size.is_none()) {
            result.call_method0("item")
        } else {
            Ok(result)
        }
    }
}

/// The methods that `draw` serves, with their parameters as Python shows them; then the others.
macro_rules! methods {
    ($($(#[doc = $doc:literal])+ $name:ident $parameters:literal;)+ { $($others:tt)+ }) => {
        #[pymethods]
        impl Generator {
            $(
                $(#[doc = $doc])+
                #[pyo3(signature = (*args, **kwargs), text_signature = $parameters)]
                fn $name<'py>(
                    &self,
                    args: &Bound<'py, PyTuple>,
                    kwargs: Option<&Bound<'py, PyDict>>,
                ) -> PyResult<Object<'py>> {
                    self.draw(stringify!($name), args, kwargs)
                }
            )+
            $($others)+
        }
    };
}

methods! {
    /// Floats spread evenly from 0 up to but not including 1, in an array of shape size.
    random "($self, size=None, dtype=None, *, device=None)";

    /// Floats spread evenly from low up to but not including high, which broadcast to size.
    uniform "($self, low=0.0, high=1.0, size=None, *, dtype=None, device=None)";

    /// Normal floats with mean 0 and variance 1, in an array of shape size.
    standard_normal "($self, size=None, dtype=None, *, device=None)";

    /// Normal floats with mean loc and standard deviation scale, which broadcast to size.
    normal "($self, loc=0.0, scale=1.0, size=None, *, dtype=None, device=None)";

    /// Integers from low up to high, or without high from 0 up to low.
    ///
    /// The bounds broadcast to size, and the upper one is included only with endpoint.
    integers "($self, low, high=None, size=None, dtype=None, endpoint=False, *, device=None)";

    /// A sample of the slices of a along an axis. For an integer, of the integers below it.
    ///
    /// The axes of size take the place of that axis. With replace, a member may be drawn again. p
    /// has each member's probability. The order is random whatever shuffle says.
    choice "($self, a, size=None, replace=True, p=None, axis=0, shuffle=True, *, device=None)";

    /// The slices of x along an axis, in a random order. For an integer, the integers below it.
    permutation "($self, x, axis=0, *, device=None)";

    {
        #[new]
        #[pyo3(signature = (seed, calls=0))]
        fn new(seed: u64, calls: u64) -> Generator {
            Generator { seed, calls: calls.into() }
        }

        /// Puts the slices of an array along an axis, or the items of a list, in a random order.
        #[pyo3(signature = (x, axis=0))]
        fn shuffle<'py>(&self, x: &Object<'py>, axis: i64) -> PyResult<()> {
            let py = x.py();
            let permuted = |x: &Object<'py>| {
                self.draw("permutation", &(x, axis).into_pyobject(py)?, None)
            };
            let Ok(length) = x.len() else {
                return Err(wrong_type("a list or an array with an axis", x));
            };
            let Ok(list) = x.cast::<PyList>() else {
                return x.set_item(py.Ellipsis(), permuted(x)?);
            };
            let order = permuted(length.into_pyobject(py)?.as_any())?.call_method0("tolist")?;
            let items = map_items(&order, |_, place| list.get_item(place.extract()?))?;
            list.set_slice(0, length, PyList::new(py, items)?.as_any())
        }

        fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (u64, u64)) {
            (py.get_type::<Generator>(), (self.seed, self.calls.load(Relaxed)))
        }

        fn __repr__(&self) -> String {
            format!("Generator(seed={}, calls={})", self.seed, self.calls.load(Relaxed))
        }
    }
}

/// A generator of random arrays.
///
/// seed is an integer that is not negative, or a sequence of them. Without one, the operating
/// system gives the seed. A generator is returned as it is.
#[pyfunction]
#[pyo3(signature = (seed=None))]
fn default_rng<'py>(
    py: Python<'py>,
    seed: Option<&Object<'py>>,
) -> PyResult<Bound<'py, Generator>> {
    if let Some(Ok(generator)) = seed.map(|seed| seed.cast::<Generator>()) {
        return Ok(generator.clone());
    }
    let seed = seed.map(|seed| seed.extract().or_else(|_| hashed(seed))).transpose()?;
    let (seed, calls) = xp::random::default_rng(seed).state();
    Bound::new(py, Generator::new(seed, calls))
}

/// 64 bits for a larger integer, or for a sequence of integers.
fn hashed(seed: &Object<'_>) -> PyResult<u64> {
    let py = seed.py();
    let hex = |item: &Object<'_>| {
        let text: String = py.import("builtins")?.call_method1("hex", (item,))?.extract()?;
        match text.starts_with('-') {
            true => {
                Err(PyValueError::new_err(format!("a seed must not be negative, but has {item}")))
            }
            false => Ok(text),
        }
    };
    let seed = if seed.hasattr("tolist")? { &seed.call_method0("tolist")? } else { seed };
    let parts = if is_tuple_or_list(seed) {
        map_items(seed, |_, item| hex(item))?
    } else {
        vec![hex(seed)?]
    };
    let hash = py.import("hashlib")?.call_method1("sha256", (parts.join(",").as_bytes(),))?;
    let digest: [u8; 32] = hash.call_method0("digest")?.extract()?;
    Ok(u64::from_le_bytes(*digest.first_chunk().expect("8 of 32 bytes")))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Generator>()?;
    module.add_function(wrap_pyfunction!(default_rng, module)?)
}
