//! The rows of `ops::manipulation`.

// src/ops/manipulation/axes.rs
pub(crate) mod axes {
    crate::ops::signature::functions! {
        chapter manipulation;

        /// x with a new axis of length 1 at each place named.
        fn expand_dims(x: Array, /, axis: Ints) -> View {
            xp::expand_dims(x, axis).map_err(|error| match error.kind() {
                // The one place where the standard names the exception for a bad axis.
                xp::ErrorKind::Axis => xp::Error::new(xp::ErrorKind::Index, error.to_string()),
                _ => error,
            })
        }

        /// x reversed along some axes, by default all.
        fn flip(x: Array, /, *, axis: Axes = None) -> View { xp::flip(x, axis) }

        /// x with some axes moved to new places, and the others in their order.
        fn moveaxis(x: Array, source: Ints, destination: Ints, /) -> View {
            xp::moveaxis(x, source, destination)
        }

        /// x with its axes in another order.
        fn permute_dims(x: Array, /, axes: Ints) -> View { xp::permute_dims(x, axes) }

        /// x without the named axes, which must have length 1.
        fn squeeze(x: Array, /, axis: Ints) -> View { xp::squeeze(x, axis) }

        /// The parts of x along an axis.
        fn unstack(x: Array, /, *, axis: i64 = 0) -> Views { xp::unstack(x, axis) }
    }
}

// src/ops/manipulation/join.rs
pub(crate) mod join {
    crate::ops::signature::functions! {
        chapter manipulation;

        /// Joins arrays along an axis that they have, or flattened if axis is None.
        fn concat(arrays: Sequence<Array>, /, *, axis: Option<i64> = 0) -> Array {
            xp::concat(arrays, axis)
        }

        /// Joins arrays of one shape along a new axis.
        fn stack(arrays: Sequence<Array>, /, *, axis: i64 = 0) -> Array { xp::stack(arrays, axis) }
    }
}

// src/ops/manipulation/repeat.rs
pub(crate) mod repeat {
    crate::ops::signature::functions! {
        chapter manipulation;

        /// Repeats each element of x, all as often or each by its own count.
        #[work(match repeats {
            Value::Array(_) => heavy(x.size()),
            count => product([x.size(), count.product()]),
        })]
        fn repeat(x: Array, repeats: Either<Array, i64>, /, *, axis: Option<i64> = None) -> Array {
            match repeats {
                Either::First(counts) => xp::repeat(x, counts, axis),
                Either::Second(count) => xp::repeat(x, count, axis),
            }
        }

        /// Copies of x laid side by side, so many along each axis.
        #[work(product([x.size(), repetitions.product()]))]
        fn tile(x: Array, repetitions: Ints, /) -> Array { xp::tile(x, repetitions) }
    }
}

// src/ops/manipulation/roll.rs
pub(crate) mod roll {
    crate::ops::signature::functions! {
        chapter manipulation;

        /// Shifts elements along axes, or along the flattened array. Those that fall off come back in.
        fn roll(x: Array, /, shift: Ints, *, axis: Axes = None) -> Array { xp::roll(x, shift, axis) }
    }
}

// src/ops/manipulation/shapes.rs
pub(crate) mod shapes {
    crate::ops::signature::functions! {
        chapter manipulation;

        /// Read-only views of the arrays, each stretched to the shape that they all broadcast to.
        fn broadcast_arrays(arrays: Variadic<Array>) -> ReadOnlyViews { xp::broadcast_arrays(arrays) }

        /// The shape that these shapes broadcast to.
        fn broadcast_shapes(shapes: Variadic<Ints>) -> Shape { xp::broadcast_shapes(shapes) }

        /// A read-only view of x, stretched to a shape.
        fn broadcast_to(x: Array, /, shape: Ints) -> ReadOnlyView { xp::broadcast_to(x, shape) }

        /// The elements of x, in row-major order, in another shape. One length may be -1.
        ///
        /// The result is a view where the strides allow, unless copy is true.
        fn reshape(x: Array, /, shape: Ints, *, copy: Option<bool> = None) -> ViewOrCopy {
            xp::reshape(x, shape, xp::copy(copy))
        }
    }
}
