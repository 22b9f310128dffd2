//! The rows of `ops::indexing`.

// src/ops/indexing/mod.rs
crate::ops::signature::functions! {
    chapter indexing;

    /// The parts of x at these indices along an axis.
    fn take(x: Gathered, indices: Array, /, *, axis: Option<i64> = None) -> Array {
        xp::take(x, indices, axis)
    }

    /// The elements of each line of x at the indices in the matching line of indices.
    fn take_along_axis(x: Gathered, indices: Array, /, *, axis: i64 = -1) -> Array {
        xp::take_along_axis(x, indices, axis)
    }
}

// src/ops/indexing/scatter.rs
pub(crate) mod scatter {
    crate::ops::signature::functions! {
        chapter extra;

        /// A copy of x with values at the elements that take would read.
        ///
        /// Where an index repeats, the last value stays.
        fn extra.put(
            x: Array, indices: Array, values: Operand, /, *, axis: Option<i64> = None,
        ) -> Array {
            let mut copy = x.clone();
            xp::extra::put(&mut copy, indices, values, axis).map(|()| copy)
        }

        /// A copy of x with values combined into x[indices], so that repeated indices accumulate.
        ///
        /// indices is an array of integers or a mask, or a tuple of them for the leading axes.
        fn extra.scatter(
            x: Array, indices: OneOrMore<Array>, values: Operand, /, *,
            combine: Literal[
                "add", "multiply", "minimum", "maximum", "bitwise_and", "bitwise_or", "bitwise_xor"
            ] = "add",
        ) -> Array {
            use xp::extra::Combine;

            let combine = match combine {
                "add" => Combine::Add,
                "multiply" => Combine::Multiply,
                "minimum" => Combine::Minimum,
                "maximum" => Combine::Maximum,
                "bitwise_and" => Combine::BitwiseAnd,
                "bitwise_or" => Combine::BitwiseOr,
                "bitwise_xor" => Combine::BitwiseXor,
                _ => bail!(Value, "scatter: {combine:?} is not a function that it can combine with"),
            };
            let index = xp::__private::try_collect(indices.map(|each| Ok(xp::Index::from(each))))?;
            let mut copy = x.clone();
            xp::extra::scatter(&mut copy, index, values, combine).map(|()| copy)
        }
    }
}
