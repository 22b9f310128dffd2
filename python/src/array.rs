//! The array class, and where an array has its elements. `methods` is its face to Python.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use pyo3::prelude::*;
use xparray::dynamic::Value;
use xparray::foreign::deferred::{Abandoned, Deferred, Graph};
use xparray::foreign::small::{self, Single};
use xparray::foreign::{self, shared};
use xparray::{self as xp, DType, Device, DynArray, ElementType};

use crate::input::Input;
use crate::{claims, deferral, device};

/// An n-dimensional array. Slices and transposes of it are views, as in NumPy.
///
/// Make one with `asarray` or another creation function.
#[pyclass(module = "xparray", frozen, weakref)]
pub struct Array {
    elements: Elements,
    /// If so, no two indices name the same element.
    is_writable: bool,
    /// Whether another library has the memory on a GPU for as long as it keeps this object.
    is_lent: AtomicBool,
}

/// A handle is never replaced: a write goes to where the elements lie.
enum Elements {
    Stored(DynArray),
    /// The handle is made when first needed, and from then on it alone counts.
    Late(Late, OnceLock<Box<DynArray>>),
}

enum Late {
    Single(Single),
    Deferred(Box<Deferred>),
    /// While the array is being dropped.
    Gone,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    ReadOnly,
    /// Writable if the viewed array is.
    Inherited,
}

impl From<Single> for Array {
    #[inline]
    fn from(single: Single) -> Array {
        Array::late(Late::Single(single))
    }
}

impl From<Deferred> for Array {
    fn from(deferred: Deferred) -> Array {
        Array::late(Late::Deferred(deferred.into()))
    }
}

impl Array {
    #[inline]
    fn new(elements: Elements, is_writable: bool) -> Array {
        Array { elements, is_writable, is_lent: false.into() }
    }

    #[inline]
    fn late(late: Late) -> Array {
        Array::new(Elements::Late(late, OnceLock::new()), true)
    }

    /// A result that is known to share nothing.
    #[inline]
    pub fn own(handle: DynArray) -> Array {
        Array::new(Elements::Stored(handle), true)
    }

    /// A result, which is copied if it shares elements with anything.
    #[inline]
    pub fn fresh<T: ElementType>(result: xp::Array<T>) -> xp::Result<Array> {
        shared::independent(result.into_dyn()).map(Array::own)
    }

    /// Another library's elements, or the copy that had to be made of them.
    pub fn imported(handle: DynArray, is_writable: bool) -> xp::Result<Array> {
        if !foreign::is_imported(&handle) {
            return Array::fresh(handle);
        }
        let is_writable = is_writable && shared::has_distinct_elements(&handle);
        Ok(Array::new(Elements::Stored(handle), is_writable))
    }

    /// `part` names elements of this array, and none twice unless it is to be read-only.
    #[inline]
    pub fn view(&self, part: DynArray, access: Access) -> Array {
        let is_writable = self.is_writable && access == Access::Inherited;
        Array::new(Elements::Stored(part), is_writable)
    }

    /// The handle, if there is one yet.
    #[inline]
    pub fn stored(&self) -> Option<&DynArray> {
        match &self.elements {
            Elements::Stored(handle) => Some(handle),
            Elements::Late(_, handle) => handle.get().map(|handle| &**handle),
        }
    }

    /// The handle, computed if need be. Elements are read only within a call that claims them.
    #[inline]
    pub fn handle(&self, py: Python<'_>) -> PyResult<&DynArray> {
        self.stored().map_or_else(|| self.store(py), Ok)
    }

    fn store(&self, py: Python<'_>) -> PyResult<&DynArray> {
        if let Some(graph) = self.graph() {
            deferral::compute(py, &[graph])?;
        }
        let Elements::Late(late, handle) = &self.elements else { unreachable!("it has no handle") };
        Ok(handle.get_or_init(|| {
            Box::new(match late {
                Late::Single(single) => small::to_array(*single),
                Late::Deferred(deferred) => deferred.take().expect("it has been computed"),
                Late::Gone => unreachable!("the array is in use"),
            })
        }))
    }

    #[inline]
    pub fn input(&self, py: Python<'_>) -> PyResult<Input> {
        Ok(Input::new(self.handle(py)?.clone(), self.has_exposed_bools()))
    }

    #[inline]
    pub fn deferred(&self) -> Option<&Deferred> {
        match &self.elements {
            Elements::Late(Late::Deferred(deferred), _) => Some(deferred),
            _ => None,
        }
    }

    /// How its values come about, if it has no handle on them yet.
    #[inline]
    pub fn graph(&self) -> Option<Graph> {
        self.deferred()?.graph()
    }

    /// The array as an argument that may be pending.
    #[inline]
    pub fn value(&self, py: Python<'_>) -> PyResult<Value<'_>> {
        self.graph().map_or_else(|| self.handle(py).map(Value::from), |x| Ok(Value::Graph(x)))
    }

    /// The element of a 0-d array, if it can be read with no claim.
    #[inline]
    pub fn single(&self, py: Python<'_>) -> Option<Single> {
        match self.stored() {
            Some(x) if x.ndim() == 0 && claims::is_idle(py) => small::element(x, &[]),
            _ => self.inline_single().copied(),
        }
    }

    /// The element of a 0-d array that has no handle.
    #[inline(always)]
    pub fn inline_single(&self) -> Option<&Single> {
        match &self.elements {
            Elements::Late(Late::Single(single), handle) if handle.get().is_none() => Some(single),
            _ => None,
        }
    }

    #[inline]
    fn outline(&self) -> (DType, &[usize], Device) {
        match &self.elements {
            Elements::Stored(x) => (x.dtype(), x.shape(), x.device()),
            Elements::Late(Late::Single(single), _) => (single.dtype(), &[], Device::Cpu),
            Elements::Late(Late::Deferred(x), _) => (x.dtype(), x.shape(), x.device()),
            Elements::Late(Late::Gone, _) => unreachable!("the array is in use"),
        }
    }

    #[inline]
    pub fn element_type(&self) -> DType {
        self.outline().0
    }

    #[inline]
    pub fn lengths(&self) -> &[usize] {
        self.outline().1
    }

    #[inline]
    pub fn location(&self) -> Device {
        self.outline().2
    }

    #[inline]
    pub fn is_writable(&self) -> bool {
        self.is_writable
    }

    /// Whether another library may see the memory, and write it at any time.
    #[inline]
    pub fn is_exposed(&self) -> bool {
        self.stored().is_some_and(shared::is_exposed)
    }

    /// Whether its elements are bools to which another library may have given any byte. A GPU's
    /// kernels do not mind.
    #[inline]
    pub fn has_exposed_bools(&self) -> bool {
        self.stored().is_some_and(|x| {
            x.dtype() == DType::Bool && x.device() == Device::Cpu && shared::is_exposed(x)
        })
    }

    /// Notes that another library is getting the memory, which nothing may then read late.
    pub fn expose(&self, py: Python<'_>) -> PyResult<()> {
        let handle = self.handle(py)?;
        if !shared::is_exposed(handle) {
            deferral::compute_readers(py, handle)?;
            shared::expose(handle);
        }
        // Another thread's pass may still be filling it, or reading what it held.
        if !claims::is_idle(py) {
            claims::hold(py, false, || claims::Claim::new([], [shared::span(handle)]), || {});
        }
        Ok(())
    }

    pub fn note_loan(&self) {
        self.is_lent.store(true, Relaxed);
    }
}

impl Drop for Array {
    /// A pending result that was cheap to keep while this array lived may not be so without it.
    #[inline]
    fn drop(&mut self) {
        if *self.is_lent.get_mut() {
            self.await_borrowers();
        }
        match &self.elements {
            Elements::Stored(x) => self.leave(Abandoned::by(x)),
            Elements::Late(Late::Single(_), handle) if handle.get().is_none() => {}
            Elements::Late(..) => self.leave(self.abandoned_late()),
        }
    }
}

impl Array {
    /// Their streams may still use the memory, and we free it in the order of ours.
    #[cold]
    fn await_borrowers(&self) {
        let location = self.location();
        // A device that has failed runs nothing more.
        device::wait_detached(&|| _ = location.synchronize());
    }

    fn abandoned_late(&self) -> Option<Abandoned> {
        let taken = self.deferred().and_then(Deferred::take);
        match taken.as_ref().or(self.stored()) {
            Some(x) => Abandoned::by(x),
            None => Abandoned::beneath(self.graph()?),
        }
    }

    #[inline]
    fn leave(&mut self, abandoned: Option<Abandoned>) {
        if let Some(abandoned) = abandoned {
            self.elements = Elements::Late(Late::Gone, OnceLock::new());
            Python::try_attach(|py| deferral::relieve(py, &abandoned));
        }
    }
}
