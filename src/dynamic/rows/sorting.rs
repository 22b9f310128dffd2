//! The rows of `ops::sorting`.

// src/ops/sorting/mod.rs
crate::ops::signature::functions! {
    chapter sorting;

    /// The indices that sort x along an axis.
    #[work(heavy(x.size()))]
    fn argsort(
        x: Array, /, *, axis: i64 = -1, descending: bool = False, stable: bool = True,
    ) -> Array {
        xp::argsort(x, xp::axis(axis).descending(descending).stable(stable))
    }

    /// x sorted along an axis. NaN is greater than every number.
    #[work(heavy(x.size()))]
    fn sort(
        x: Array, /, *, axis: i64 = -1, descending: bool = False, stable: bool = True,
    ) -> Array {
        xp::sort(x, xp::axis(axis).descending(descending).stable(stable))
    }
}
