//! Comparisons, and the greater and lesser of two values.

use crate::ops::declare::builtins;

builtins! {
    /// `x1 == x2`, for each element. NaN equals nothing.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::equal(array![1, 2], 2)?, array![false, true]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn equal(x1, x2): Any -> Bool {
        bool | integers | floats | complex => |a, b| a == b,
        bool | integers | floats => cuda |a, b| "a == b",
        complex => cuda |a, b| "a.re == b.re && a.im == b.im",
    }

    /// `x1 != x2`, for each element. NaN differs from everything.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::not_equal(array![1, 2], 2)?, array![true, false]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn not_equal(x1, x2): Any -> Bool {
        bool | integers | floats | complex => |a, b| a != b,
        bool | integers | floats => cuda |a, b| "a != b",
        complex => cuda |a, b| "a.re != b.re || a.im != b.im",
    }

    /// `x1 < x2`; false where either is NaN.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::less(array![1, 2, 3], 2)?, array![true, false, false]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn less(x1, x2): RealValued -> Bool {
        integers | floats => |a, b| a < b,
        integers | floats => cuda |a, b| "a < b",
    }

    /// `x1 <= x2`; false where either is NaN.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::less_equal(array![1, 2, 3], 2)?, array![true, true, false]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn less_equal(x1, x2): RealValued -> Bool {
        integers | floats => |a, b| a <= b,
        integers | floats => cuda |a, b| "a <= b",
    }

    /// `x1 > x2`; false where either is NaN.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::greater(array![1, 2, 3], 2)?, array![false, false, true]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn greater(x1, x2): RealValued -> Bool {
        integers | floats => |a, b| a > b,
        integers | floats => cuda |a, b| "a > b",
    }

    /// `x1 >= x2`; false where either is NaN.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::greater_equal(array![1, 2, 3], 2)?, array![false, true, true]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn greater_equal(x1, x2): RealValued -> Bool {
        integers | floats => |a, b| a >= b,
        integers | floats => cuda |a, b| "a >= b",
    }

    /// The greater of the two, or NaN if either is. Of equal values, such as signed zeros, the first.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::maximum(array![-1.0, 2.0], 0.0)?, array![0.0, 2.0]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn maximum(x1, x2): RealValued -> Same where doing(Maximum) {
        integers => |a, b| a.max(b),
        floats => |a, b| if (b > a) | b.is_nan() { b } else { a },
        integers => cuda |a, b| "b > a ? b : a",
        floats => cuda |a, b| "b > a || b != b ? b : a",
    }

    /// The lesser of the two, or NaN if either is. Of equal values, such as signed zeros, the first.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::minimum(array![-1.0, 2.0], 0.0)?, array![-1.0, 0.0]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn minimum(x1, x2): RealValued -> Same where doing(Minimum) {
        integers => |a, b| a.min(b),
        floats => |a, b| if (b < a) | b.is_nan() { b } else { a },
        integers => cuda |a, b| "b < a ? b : a",
        floats => cuda |a, b| "b < a || b != b ? b : a",
    }
}
