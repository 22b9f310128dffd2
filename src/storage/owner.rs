//! What keeps another library's memory alive.

use std::any::Any;
use std::cell::{Cell, RefCell};

type Anything = Box<dyn Any + Send + Sync>;

/// An owner may hold an array whose owner holds another, as long a chain as there were round trips
/// between two libraries. Past this depth the chain is dropped in a loop, to spare the stack.
const MOST_NESTED: usize = 8;

thread_local! {
    static DEPTH: Cell<usize> = const { Cell::new(0) };
    static POSTPONED: RefCell<Vec<Anything>> = const { RefCell::new(Vec::new()) };
}

pub(super) struct Owner(Option<Anything>);

impl Owner {
    pub(super) fn new(owner: Anything) -> Owner {
        Owner(Some(owner))
    }
}

impl Drop for Owner {
    fn drop(&mut self) {
        struct Restore(usize);
        impl Drop for Restore {
            fn drop(&mut self) {
                DEPTH.set(self.0);
            }
        }
        let outer = Restore(DEPTH.replace(DEPTH.get() + 1));
        if outer.0 >= MOST_NESTED
            && POSTPONED.try_with(|list| list.borrow_mut().extend(self.0.take())).is_ok()
        {
            return;
        }
        drop(self.0.take());
        while let Ok(Some(next)) = POSTPONED.try_with(|list| list.borrow_mut().pop()) {
            drop(next);
        }
    }
}
