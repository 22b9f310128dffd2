//! A method for each elementwise operator, from the operator's own declaration.

/// The mode says whether the results are arrays or expressions, and the receiver makes an operand
/// of that mode from `&self`.
macro_rules! operator_methods {
    ([$($visibility:tt)?] $mode:ty, $receiver:expr) => {
        activations::declarations!(operator_methods ([$($visibility)?] $mode, $receiver));
        arithmetic::declarations!(operator_methods ([$($visibility)?] $mode, $receiver));
        bitwise::declarations!(operator_methods ([$($visibility)?] $mode, $receiver));
        comparison::declarations!(operator_methods ([$($visibility)?] $mode, $receiver));
        exponential::declarations!(operator_methods ([$($visibility)?] $mode, $receiver));
        parts::declarations!(operator_methods ([$($visibility)?] $mode, $receiver));
        trigonometric::declarations!(operator_methods ([$($visibility)?] $mode, $receiver));
        operator_methods!(([$($visibility)?] $mode, $receiver) bitwise_count(x): Integer -> Same;);

        /// [`clip`] of each element.
        #[allow(clippy::type_complexity)]
        $($visibility)? fn clip<Min: Limit<T>, Max: Limit<T>>(&self, min: Min, max: Max)
            -> Returned<Either<$mode, Either<Min::Mode, Max::Mode>>, T>
        where
            T: RealValued,
        {
            clip($receiver(self), min, max)
        }
    };
    (@ ([$($visibility:tt)?] $mode:ty, $receiver:expr) $name:ident($x:ident) $class:ident $rule:ident) => {
        #[doc = concat!("[`", stringify!($name), "`](fn@crate::", stringify!($name), ") of each element.")]
        #[inline]
        $($visibility)? fn $name(&self) -> Returned<$mode, <operand::$rule as Rule>::Of<T>>
        where
            T: class::$class,
        {
            $name($receiver(self))
        }
    };
    (@ ([$($visibility:tt)?] $mode:ty, $receiver:expr) $name:ident($x:ident, $y:ident) $class:ident $rule:ident) => {
        #[doc = concat!("[`", stringify!($name), "`](fn@crate::", stringify!($name), ") of each element and `other`.")]
        #[inline]
        $($visibility)? fn $name<B: Operand>(&self, other: B) -> Returned<
            Either<$mode, B::Mode>,
            <operand::$rule as Rule>::Of<<(Arr<T>, B::Kind) as Pair>::Output>,
        >
        where
            (Arr<T>, B::Kind): Pair<Output: class::$class>,
        {
            $name($receiver(self), other)
        }
    };
    ($context:tt $($name:ident $operands:tt: $class:ident -> $rule:ident;)*) => {
        $(operator_methods!(@ $context $name $operands $class $rule);)*
    };
}
pub(super) use operator_methods;
