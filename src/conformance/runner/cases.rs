//! The list of calls that one check makes, and the values that it draws for them.

use std::cell::{Cell, RefCell};
use std::iter::repeat_with;
use std::ops::Deref;

use proptest::strategy::Strategy;
use proptest::test_runner::{TestRng, TestRunner};

use super::context::Context;
use super::fill::{self, Fill};
use super::search;
use crate::DType;
use crate::conformance::model::{Call, HostArray, Layout, POOL, SMALL, Scalar};

/// Collects the cases of one check. It dereferences to the [`Context`].
pub(crate) struct Cases {
    context: Context,
    pub(super) calls: Vec<Call>,
    runner: RefCell<TestRunner>,
    /// Whether the cases depend on the seed.
    pub(super) has_drawn: Cell<bool>,
}

impl Deref for Cases {
    type Target = Context;

    fn deref(&self) -> &Context {
        &self.context
    }
}

impl Cases {
    pub fn new(context: &Context, generator: TestRng) -> Cases {
        let runner = RefCell::new(search::runner(generator));
        Cases { context: context.clone(), calls: Vec::new(), runner, has_drawn: Cell::new(false) }
    }

    /// Adds a case. One that uses a dtype which the subject lacks is left out.
    pub fn push(&mut self, call: Call) {
        self.calls.push(call);
    }

    pub fn extend(&mut self, calls: Vec<Call>) {
        self.calls.extend(calls);
    }

    /// Adds the case once for each of `layouts`, with all of its arrays in that layout.
    pub fn push_in(&mut self, layouts: &[Layout], call: &Call) {
        for &layout in layouts {
            self.push(call.map_arrays(|_, array| array.laid_out(layout)));
        }
    }

    fn with_runner<T>(&self, draw: impl FnOnce(&mut TestRunner) -> T) -> T {
        self.has_drawn.set(true);
        draw(&mut self.runner.borrow_mut())
    }

    /// A value from any proptest strategy.
    pub fn draw<S: Strategy>(&self, strategy: S) -> S::Value {
        self.with_runner(|runner| search::draw(strategy, runner))
    }

    pub fn pick<T: Clone>(&self, items: &[T]) -> T {
        self.with_runner(|runner| fill::pick(items, runner))
    }

    /// Uniform from 0 up to 1.
    pub fn fraction(&self) -> f64 {
        self.with_runner(fill::fraction)
    }

    /// An array of the dtype being checked.
    pub fn array(&self, shape: &[usize], fill: Fill) -> HostArray {
        self.array_of(self.dtype, shape, fill)
    }

    pub fn array_of(&self, dtype: DType, shape: &[usize], fill: Fill) -> HostArray {
        array_with(dtype, shape, || self.draw(fill.of(dtype)))
    }
}

/// An array of drawn elements. A long one is spread from a pool of them.
pub(crate) fn array_with<S: Into<Scalar>>(
    dtype: DType,
    shape: &[usize],
    element: impl Fn() -> S,
) -> HostArray {
    let size = shape.iter().product();
    let count = if size > SMALL { POOL } else { size };
    HostArray::new(dtype, &[count], repeat_with(element).take(count)).spread(shape)
}
