//! Operations on bits and on truth values.

use crate::ops::declare::builtins;

builtins! {
    /// `x1 & x2`.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::bitwise_and(array![0b110, 0b011], 0b010)?, array![0b010, 0b010]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn bitwise_and(x1, x2): IntegerOrBool -> Same {
        bool | integers => |a, b| a & b,
        bool | integers => cuda |a, b| "a & b",
    }

    /// `x1 | x2`.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::bitwise_or(array![1i8, 2], array![128u8])?, array![129i16, 130]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn bitwise_or(x1, x2): IntegerOrBool -> Same {
        bool | integers => |a, b| a | b,
        bool | integers => cuda |a, b| "a | b",
    }

    /// `x1 ^ x2`.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::bitwise_xor(array![0b110, 0b011], 0b010)?, array![0b100, 0b001]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn bitwise_xor(x1, x2): IntegerOrBool -> Same {
        bool | integers => |a, b| a ^ b,
        bool | integers => cuda |a, b| "a ^ b",
    }

    /// `!x`: every bit flipped.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::bitwise_invert(array![0u8, 15])?, array![255, 240]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn bitwise_invert(x): IntegerOrBool -> Same {
        bool | integers => |x| !x,
        bool => cuda |x| "!x",
        integers => cuda |x| "~x",
    }

    /// `x1 << x2`. A count that is negative, or the width or more, gives 0.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::bitwise_left_shift(1, array![3u8, 8])?, array![8, 0]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn bitwise_left_shift(x1, x2): Integer -> Same {
        integers => |x, count| if (0..T::BITS as T).contains(&count) { x.wrapping_shl(count as u32) } else { 0 },
        integers => cuda |x, count| "wrapping(count) < 8 * sizeof(T) ? wrapping(x) << count : 0",
    }

    /// `x1 >> x2`, keeping the sign. A count that is negative, or the width or more, gives 0, or
    /// -1 for a negative value.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::bitwise_right_shift(array![-8, 8], array![1, 99])?, array![-4, 0]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn bitwise_right_shift(x1, x2): Integer -> Same {
        signed => |x, count| x.wrapping_shr(count.cast_unsigned().min((T::BITS - 1) as _) as u32),
        unsigned => |x, count| if count < T::BITS as T { x.wrapping_shr(count as u32) } else { 0 },
        signed => cuda |x, count| "x >> (wrapping(count) < 8 * sizeof(T) ? count : 8 * sizeof(T) - 1)",
        unsigned => cuda |x, count| "count < 8 * sizeof(T) ? x >> count : 0",
    }

    /// Whether both are true.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::logical_and(array![true, false], true)?, array![true, false]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn logical_and(x1, x2): Bool -> Same {
        bool => |a, b| a & b,
        bool => cuda |a, b| "a && b",
    }

    /// Whether either is true.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::logical_or(array![true, false], false)?, array![true, false]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn logical_or(x1, x2): Bool -> Same {
        bool => |a, b| a | b,
        bool => cuda |a, b| "a || b",
    }

    /// Whether exactly one is true.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::logical_xor(array![true, false], true)?, array![false, true]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn logical_xor(x1, x2): Bool -> Same {
        bool => |a, b| a ^ b,
        bool => cuda |a, b| "a != b",
    }

    /// Whether the element is false.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::logical_not(array![true, false])?, array![false, true]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn logical_not(x): Bool -> Same {
        bool => |x| !x,
        bool => cuda |x| "!x",
    }
}
