//! The rows of `ops::set`.

// src/ops/set/membership.rs
pub(crate) mod membership {
    crate::ops::signature::functions! {
        chapter set;

        /// Whether each element of x1 is among those of x2.
        #[work(heavy(largest_size([x1, x2])))]
        fn isin(x1: Operand, x2: Operand, /, *, invert: bool = False) -> Array {
            xp::isin(x1, x2, xp::invert(invert))
        }
    }
}

// src/ops/set/unique.rs
pub(crate) mod unique {
    crate::ops::signature::functions! {
        chapter set;

        /// The distinct values of x, where each first occurs, which each element is, and their counts.
        #[work(heavy(x.size()))]
        fn unique_all(x: Array, /) -> UniqueAllResult(values, indices, inverse_indices, counts) {
            xp::unique_all(x).map(|all| (all.values, all.indices, all.inverse_indices, all.counts))
        }

        /// The distinct values of x, and how often each occurs.
        #[work(heavy(x.size()))]
        fn unique_counts(x: Array, /) -> UniqueCountsResult(values, counts) {
            xp::unique_counts(x).map(|found| (found.values, found.counts))
        }

        /// The distinct values of x, and which of them each element is.
        #[work(heavy(x.size()))]
        fn unique_inverse(x: Array, /) -> UniqueInverseResult(values, inverse_indices) {
            xp::unique_inverse(x).map(|found| (found.values, found.inverse_indices))
        }

        /// The distinct values of x in ascending order.
        #[work(heavy(x.size()))]
        fn unique_values(x: Array, /) -> Array { xp::unique_values(x) }
    }
}
