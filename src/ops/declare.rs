//! The macro that turns one declaration into an elementwise operator.

/// Declares elementwise operators of one, two or three operands.
///
/// Each becomes a function that promotes, broadcasts, and takes scalars, views, `DynArray`s and
/// [`Expr`](crate::Expr)essions, and that runs on every SIMD level and thread, as a built-in does.
///
/// ```
/// use xparray::{self as xp, array};
///
/// xp::operator! {
///     /// The distance between two numbers.
///     pub fn absdiff(x1, x2): RealValued -> Same {
///         integers => |a, b| a.abs_diff(b) as T,
///         floats => |a, b| (a - b).abs(),
///     }
/// }
///
/// assert_eq!(absdiff(array![3u8, 9], 5)?, array![2, 4]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// After the operands comes the [class](crate::class) of dtypes that they may promote to, and then
/// the result's type: `Same`, `Bool`, or `Real` for that of the real part.
///
/// Each arm gives the kernel for one type (`bool`, `i8`, `f32`, …) or for a group: `signed`,
/// `unsigned`, `integers`, `floats` (`f32` and `f64`) or `complex`. Join several with `|`. The first
/// arm that covers a type wins, and inside it `T` is that type. `f16` and `bf16` are computed as
/// `f32` and rounded, unless they have an arm. A dtype of the class with no arm is a compile error.
///
/// The compiler vectorises a kernel that has no calls and only simple branches. To write the loop
/// yourself, mark the arm `blocks`; it then gets slices of equal length, and last the output. Such an
/// arm can call the library's [`vectorised`](crate::vectorised) `exp`, `log` and the like.
///
/// ```
/// xparray::operator! {
///     /// Doubles each element.
///     fn double(x): RealFloating -> Same {
///         floats => blocks |x, out| out.iter_mut().zip(x).for_each(|(out, x)| *out = x + x),
///     }
/// }
/// assert_eq!(double(xparray::array![1.5])?.item()?, 3.0);
/// # Ok::<(), xparray::Error>(())
/// ```
///
/// An arm marked `cuda` gives the operator's form for a GPU, as CUDA C++: an expression, or
/// statements in braces. `T` is again the type. Without such an arm, arrays of that dtype on a GPU
/// are refused. The arms need no feature, and are compiled at their first call on a GPU.
///
/// ```
/// xparray::operator! {
///     /// The distance between two numbers.
///     fn absdiff(x1, x2): RealValued -> Same {
///         integers => |a, b| a.abs_diff(b) as T,
///         floats => |a, b| (a - b).abs(),
///         integers => cuda |a, b| "a > b ? wrapping(a) - wrapping(b) : wrapping(b) - wrapping(a)",
///         floats => cuda |a, b| "{ T gap = a - b; return fabs(gap); }",
///     }
/// }
/// assert_eq!(absdiff(xparray::array![1.5], 4)?.item()?, 2.5);
/// # Ok::<(), xparray::Error>(())
/// ```
///
/// C++ leaves signed overflow undefined, so `wrapping(x)` gives an integer as an unsigned one of
/// at least 32 bits. `docs/operators.md` lists what else an arm may use.
///
/// To write a result in place, give the operand away, as in `x = absdiff(x, 5)?`, or write into
/// another array with `out.assign(absdiff(x.lazy(), 5))?`.
#[macro_export]
macro_rules! operator {
    ($(
        $(#[$attribute:meta])*
        $visibility:vis fn $name:ident $operands:tt: $class:ident -> $rule:ident { $($arms:tt)* }
    )*) => {$(
        $crate::__operator_function! {
            $(#[$attribute])* $visibility fn $name $operands: $class -> $rule = {
                static OPERATOR: $crate::registry::Operator = $crate::__operator_definition!($name $operands: $class -> $rule { $($arms)* });
                &OPERATOR
            }
        }
    )*};
}

#[doc(hidden)]
#[macro_export]
macro_rules! __operator_function {
    ($(#[$attribute:meta])* $visibility:vis fn $name:ident($a:ident): $($rest:tt)*) => {
        $crate::__operator_function!(@ $(#[$attribute])* $visibility fn $name($a: A) (A,) $($rest)*);
    };
    ($(#[$attribute:meta])* $visibility:vis fn $name:ident($a:ident, $b:ident): $($rest:tt)*) => {
        $crate::__operator_function!(@ $(#[$attribute])* $visibility fn $name($a: A, $b: B) (A, B) $($rest)*);
    };
    ($(#[$attribute:meta])* $visibility:vis fn $name:ident($a:ident, $b:ident, $c:ident): $($rest:tt)*) => {
        $crate::__operator_function!(@ $(#[$attribute])* $visibility fn $name($a: A, $b: B, $c: C) (A, B, C) $($rest)*);
    };
    (@ $(#[$attribute:meta])* $visibility:vis fn $name:ident($($operand:ident: $type:ident),*) $tuple:tt
        $class:ident -> $rule:ident = $operator:expr
    ) => {
        $(#[$attribute])*
        $visibility fn $name<$($type: $crate::Operand),*>($($operand: $type),*) -> $crate::operand::Output<$tuple, $crate::operand::$rule>
        where
            $tuple: $crate::operand::Operands<Common: $crate::class::$class>,
        {
            $crate::__private::call::<$tuple, $crate::operand::$rule>($operator, ($($operand,)*))
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __operator_definition {
    ($name:ident($($operand:ident),*): $class:ident -> $rule:ident {
        $($($group:ident)|+ => $($style:ident)? |$($element:pat_param),*| $body:expr),* $(,)?
    }) => {
        $crate::registry::Operator::new(
            stringify!($name),
            &[$(stringify!($operand)),*],
            $crate::class::Class::$class,
            <$crate::operand::$rule as $crate::operand::Rule>::AT_RUN_TIME,
            {
                const ARITY: usize = [$(stringify!($operand)),*].len();
                &[$($crate::__operator_definition!(@groups [$($group)+] {
                    $rule, ARITY, $($style)? [$($element),*] $body
                })),*]
            },
        )
    };

    (@groups [$($group:ident)+] $kernel:tt) => { &[$($crate::__operator_definition!(@group $group $kernel)),+] };
    (@group signed $kernel:tt) => { $crate::__operator_definition!(@types [i8, i16, i32, i64] $kernel) };
    (@group unsigned $kernel:tt) => { $crate::__operator_definition!(@types [u8, u16, u32, u64] $kernel) };
    (@group integers $kernel:tt) => { $crate::__operator_definition!(@types [i8, i16, i32, i64, u8, u16, u32, u64] $kernel) };
    (@group floats $kernel:tt) => { $crate::__operator_definition!(@types [f32, f64] $kernel) };
    (@group complex $kernel:tt) => { $crate::__operator_definition!(@types [$crate::Complex<f32>, $crate::Complex<f64>] $kernel) };
    (@group f16 $kernel:tt) => { $crate::__operator_definition!(@types [$crate::f16] $kernel) };
    (@group bf16 $kernel:tt) => { $crate::__operator_definition!(@types [$crate::bf16] $kernel) };
    (@group $type:ident $kernel:tt) => { $crate::__operator_definition!(@types [$type] $kernel) };

    (@types [$($type:ty),*] $kernel:tt) => {
        &[$({
            type T = $type;
            $crate::__operator_definition!(@arm T $kernel)
        }),*]
    };
    (@arm $T:ident { $rule:ident, $arity:ident, cuda [$($element:pat_param),*] $body:expr }) => {
        $crate::__private::Arm::text::<$T>(&$crate::__private::Text {
            parameters: &[$(stringify!($element)),*],
            body: $body,
        })
    };
    (@arm $T:ident $kernel:tt) => {
        $crate::__private::Arm::Host($crate::__operator_definition!(@kernel $T $kernel))
    };
    (@kernel $T:ident { $rule:ident, $arity:ident, [$($element:pat_param),*] $body:expr }) => {
        $crate::__private::Kernel::map::<$T>(|call| {
            call.map::<$T, <$crate::operand::$rule as $crate::operand::Rule>::Of<$T>, $arity>(
                #[inline(always)]
                #[allow(clippy::unnecessary_cast)]
                |[$($element),*]| $body,
            )
        })
    };
    (@kernel $T:ident { $rule:ident, $arity:ident, blocks [$a:pat_param, $($more:pat_param),+] $body:expr }) => {
        $crate::__operator_definition!(@blocks $T, $rule, $arity, [$a] [$($more),+] $body)
    };
    (@blocks $T:ident, $rule:ident, $arity:ident, [$($operand:pat_param),*] [$out:pat_param] $body:expr) => {
        $crate::__private::Kernel::blocks::<$T>(|call| {
            call.blocks::<$T, <$crate::operand::$rule as $crate::operand::Rule>::Of<$T>, $arity>(
                #[inline(always)]
                |[$($operand),*], $out| $body,
            )
        })
    };
    (@blocks $T:ident, $rule:ident, $arity:ident, [$($operand:pat_param),*] [$next:pat_param, $($more:pat_param),+] $body:expr) => {
        $crate::__operator_definition!(@blocks $T, $rule, $arity, [$($operand,)* $next] [$($more),+] $body)
    };
    // For built-in kernels that choose their own SIMD level and fill an uninitialised output.
    (@kernel $T:ident { $rule:ident, $arity:ident, slices [$isa:pat_param, $operands:pat_param, $out:pat_param] $body:expr }) => {
        $crate::__private::Kernel::blocks::<$T>(|call| {
            let ($isa, $operands, $out) = call.slices::<$T, <$crate::operand::$rule as $crate::operand::Rule>::Of<$T>, $arity>();
            let () = $body;
            $crate::program::kernel::Filled::BY_KERNEL
        })
    };
    // The same, where all operands but the first may be one element that stands for all.
    (@kernel $T:ident { $rule:ident, $arity:ident, short_slices $parameters:tt $body:expr }) => {
        $crate::__private::Kernel {
            takes_short_slices: true,
            ..$crate::__operator_definition!(@kernel $T { $rule, $arity, slices $parameters $body })
        }
    };
}

/// Declares built-in operators as [`operator!`] does, and lists them in the module's `OPERATORS`.
///
/// Each operator's definition is `<name>::OPERATOR`. A `where` clause adjusts it.
macro_rules! builtins {
    ($(
        $(#[$attribute:meta])*
        pub fn $name:ident $operands:tt: $class:ident -> $rule:ident $(where $adjust:ident($($setting:ident)?))? { $($arms:tt)* }
    )*) => {
        $(
            pub(crate) mod $name {
                #[allow(unused_imports)]
                use super::*;

                $crate::ops::declare::kernel_table!(
                    $crate::__operator_definition!($name $operands: $class -> $rule { $($arms)* })$(.$adjust($($crate::program::operator::Arithmetic::$setting)?))?
                );
            }

            $crate::__operator_function! {
                $(#[$attribute])* pub fn $name $operands: $class -> $rule = &$name::OPERATOR
            }
        )*

        pub(crate) const OPERATORS: &[&$crate::registry::Operator] = &[$(&$name::OPERATOR),*];

        /// Hands the declarations to another macro.
        macro_rules! replay {
            ($stamp:ident $context:tt) => { $stamp! { $context $($name $operands: $class -> $rule;)* } };
        }
        pub(crate) use replay as declarations;
    };
}
pub(crate) use builtins;

/// Defines `OPERATOR`. A static is compiled here whether it is used or not, which spares dependent
/// crates the work. The unit tests use few kernels, and a constant compiles only those.
macro_rules! kernel_table {
    ($definition:expr) => {
        #[cfg(not(test))]
        pub(crate) static OPERATOR: $crate::registry::Operator = $definition;
        #[cfg(test)]
        pub(crate) const OPERATOR: $crate::registry::Operator = $definition;
    };
}
pub(crate) use kernel_table;

use crate::array::operand::{Mode, Operands, Output, Rule};
use crate::program::operator::Operator;

/// The body of every elementwise function.
#[inline]
pub fn call<Ops: Operands, R: Rule>(operator: &'static Operator, operands: Ops) -> Output<Ops, R> {
    operands.with_args(|args| Ops::Mode::call(operator, args))
}
