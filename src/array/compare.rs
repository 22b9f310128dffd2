//! Whole-array comparison, for `assert_eq!` and `approx`'s assertions.

use approx::{AbsDiffEq, RelativeEq, UlpsEq};

use super::{Array, Iter};
use crate::backend;
use crate::dtype::{Element, ElementType, with_element};
use crate::storage::Raw;

fn all_pairs<T: Element>(a: &Raw, b: &Raw, agree: impl Fn(&T, &T) -> bool) -> bool {
    let on_host = |x: &Raw| backend::to_host(x.clone());
    let all = |a: &Raw, b: &Raw| Iter::new(a).zip(Iter::new(b)).all(|(a, b)| agree(&a, &b));
    a.shape() == b.shape()
        && match (a.on_host(), b.on_host()) {
            (Ok(a), Ok(b)) => all(a, b),
            _ => on_host(a).is_ok_and(|a| on_host(b).is_ok_and(|b| all(&a, &b))),
        }
}

fn equal(a: &Raw, b: &Raw) -> bool {
    a.dtype() == b.dtype() && with_element!(a.dtype(), T => all_pairs(a, b, T::eq))
}

/// Arrays are equal if their dtypes, shapes and elements are, on whichever devices. An array that
/// its device fails to hand over equals nothing. For an elementwise comparison use
/// [`equal`](crate::equal).
impl<T: ElementType> PartialEq for Array<T> {
    fn eq(&self, other: &Self) -> bool {
        equal(self.raw(), other.raw())
    }
}

impl<T: Element + Eq> Eq for Array<T> {}

impl<T: Element + AbsDiffEq<Epsilon: Clone>> AbsDiffEq for Array<T> {
    type Epsilon = T::Epsilon;

    fn default_epsilon() -> T::Epsilon {
        T::default_epsilon()
    }

    fn abs_diff_eq(&self, other: &Self, epsilon: T::Epsilon) -> bool {
        all_pairs(self.raw(), other.raw(), |a: &T, b| a.abs_diff_eq(b, epsilon.clone()))
    }
}

impl<T: Element + RelativeEq<Epsilon: Clone>> RelativeEq for Array<T> {
    fn default_max_relative() -> T::Epsilon {
        T::default_max_relative()
    }

    fn relative_eq(&self, other: &Self, epsilon: T::Epsilon, max_relative: T::Epsilon) -> bool {
        all_pairs(self.raw(), other.raw(), |a: &T, b| {
            a.relative_eq(b, epsilon.clone(), max_relative.clone())
        })
    }
}

impl<T: Element + UlpsEq<Epsilon: Clone>> UlpsEq for Array<T> {
    fn default_max_ulps() -> u32 {
        T::default_max_ulps()
    }

    fn ulps_eq(&self, other: &Self, epsilon: T::Epsilon, max_ulps: u32) -> bool {
        all_pairs(self.raw(), other.raw(), |a: &T, b| a.ulps_eq(b, epsilon.clone(), max_ulps))
    }
}
