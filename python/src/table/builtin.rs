//! Makes Python's own kind of built-in function, which pyo3 does only for functions that are known
//! when it compiles.
//!
//! All of them enter at [`enter`], and are told apart by their `__self__`: a private module whose
//! state points to the binding. Were it no module, Python would name and pickle them as methods.
#![allow(unsafe_code)]

use std::ffi::{CString, c_char};
use std::panic::{self, AssertUnwindSafe};
use std::{ptr, slice};

use pyo3::ffi::{self, PyMethodDef, PyMethodDefPointer, PyModuleDef, PyObject};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use super::binding::Binding;
use super::out;
use crate::call;
use crate::namespace::module_of;

/// What it allocates stays for as long as the process, since Python keeps pointers to it.
pub fn new(py: Python<'_>, binding: Binding) -> PyResult<Bound<'_, PyAny>> {
    let leak = |text: String| -> PyResult<*const c_char> { Ok(CString::new(text)?.into_raw()) };
    let (function, name) = (binding.function, binding.function.short_name());
    let signature = out::added_to(function.signature(), function, "out=None");
    let about_out = match out::is_taken_by(function) {
        true => "\n\nGiven `out`, writes the result to that array, and returns it.",
        false => "",
    };
    let method = PyMethodDef {
        ml_name: leak(name.into())?,
        ml_meth: PyMethodDefPointer { PyCFunctionFastWithKeywords: enter },
        ml_flags: ffi::METH_FASTCALL | ffi::METH_KEYWORDS,
        // `inspect` reads the signature from a docstring that starts in this way.
        ml_doc: leak(format!("{name}({signature})\n--\n\n{}{about_out}", function.doc()))?,
    };
    let definition = PyModuleDef {
        m_base: ffi::PyModuleDef_HEAD_INIT,
        m_name: leak(module_of(function.name()))?,
        m_doc: ptr::null(),
        m_size: size_of::<&Binding>() as ffi::Py_ssize_t,
        m_methods: vec![method, PyMethodDef::zeroed()].leak().as_mut_ptr(),
        m_slots: ptr::null_mut(),
        m_traverse: None,
        m_clear: None,
        m_free: None,
    };
    let (definition, binding) = (Box::leak(Box::new(definition)), &*Box::leak(Box::new(binding)));
    // SAFETY: the definition is valid for ever, and gives the module a state that fits a reference.
    let module = unsafe {
        let module = Bound::from_owned_ptr_or_err(py, ffi::PyModule_Create(definition))?;
        ffi::PyModule_GetState(module.as_ptr()).cast::<&'static Binding>().write(binding);
        module
    };
    module.getattr(name)
}

/// # Safety
/// Only Python may call it, by the convention of `METH_FASTCALL | METH_KEYWORDS`, and with a module
/// from [`new`].
unsafe extern "C" fn enter(
    module: *mut PyObject,
    objects: *const *mut PyObject,
    positional: ffi::Py_ssize_t,
    keywords: *mut PyObject,
) -> *mut PyObject {
    let answer = |py: Python<'_>| {
        // SAFETY: `new` wrote the state. `keywords` is a tuple or null. `objects` has the
        // positional arguments and then one for each keyword, which all outlive the call; it may be
        // null if there are none. A `Bound` is a non-null pointer, and a slice drops no item.
        let (binding, keywords, objects) = unsafe {
            let binding = ffi::PyModule_GetState(module).cast::<&'static Binding>().read();
            let keywords = Borrowed::from_ptr_or_opt(py, keywords);
            let keywords = keywords.map(|names| names.cast_unchecked::<PyTuple>());
            let objects: &[Bound<'_, PyAny>] =
                match positional as usize + keywords.map_or(0, |names| names.len()) {
                    0 => &[],
                    count => slice::from_raw_parts(objects.cast(), count),
                };
            (binding, keywords, objects)
        };
        let call = AssertUnwindSafe(|| binding.call(py, objects, keywords.as_deref()));
        let result = panic::catch_unwind(call).unwrap_or_else(|panic| Err(call::bug(&*panic)));
        result.map(Bound::into_ptr).unwrap_or_else(|error| {
            error.restore(py);
            ptr::null_mut()
        })
    };
    // SAFETY: the interpreter is running this thread. `attach` would refuse during shutdown.
    unsafe { Python::attach_unchecked(answer) }
}
