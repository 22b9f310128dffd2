//! What a row of the table of functions is written with. Start at [`functions!`].

#[cfg(feature = "dynamic")]
pub(crate) mod kind;
#[cfg(feature = "dynamic")]
pub(crate) mod row;
#[cfg(feature = "dynamic")]
pub(crate) mod types;
#[cfg(feature = "dynamic")]
pub(crate) mod value;
#[cfg(feature = "dynamic")]
pub(crate) mod work;

/// The names that are in scope within a row.
#[cfg(feature = "dynamic")]
pub(crate) mod vocabulary {
    pub(crate) use super::kind::{Kind, Returns};
    pub(crate) use super::row::{Declared, Row};
    pub(crate) use super::types::*;
    pub(crate) use super::value::{IntoValue, Value};
    pub(crate) use super::work::*;
    pub(crate) use crate as xp;
    pub(crate) use crate::error::bail;
    pub(crate) use crate::{DType, Device};
}

/// Declares a file's rows of the table as its `ROWS`, for its chapter's [`gather_rows!`]. Without
/// the feature `dynamic` it is nothing.
///
/// ```text
/// crate::ops::signature::functions! {
///     chapter statistical;
///
///     /// The arithmetic mean.
///     fn mean(x: Array, /, *, axis: Axes = None, keepdims: bool = False) -> Array {
///         xp::mean(x, xp::axis(axis).keepdims(keepdims))
///     }
/// }
/// ```
///
/// - The name, `/`, `*` and the defaults are as in Python. The comment becomes the docstring.
/// - A parameter's type is one of [`types`], which says what the body gets. `Literal` is followed
///   by its choices, as in `Literal["xy", "ij"]`.
/// - The result is one of [`kind::Returns`], or a record such as `QRResult(Q, R)`, for which the
///   body gives a tuple. A field that is no array has a type, as in `bits: i64`.
/// - `#[work(heavy(x.size()))]` after the comment replaces the usual estimate of [`work`].
macro_rules! functions {
    ($(
        chapter $chapter:ident;
        $(
            $(#[doc = $doc:literal])+
            $(#[work($work:expr)])?
            fn $name:ident $(. $member:ident)? ($($parameters:tt)*)
            -> $returns:ident $(($($fields:tt)+))? { $($body:tt)+ }
        )+
    )+) => {
        #[cfg(feature = "dynamic")]
        pub(crate) const ROWS: &[$crate::ops::signature::row::Row] = {
            use $crate::ops::signature::{functions, vocabulary::*};

            &[$($(Row {
                name: concat!(stringify!($name) $(, ".", stringify!($member))?),
                chapter: stringify!($chapter),
                doc: concat!($($doc, "\n"),+),
                parameters: functions!(@parameters ($($parameters)*)),
                returns: functions!(@returns $returns $($($fields)+)?),
                work: functions!(@work ($($parameters)*) $($work)?),
                body: functions!(@body ($($parameters)*) $($body)+),
            },)+)+]
        };
    };

    (@parameters (
        $($name:tt $(: $type:ty $([$($choice:literal),+])? $(= $default:expr)?)?),* $(,)?
    )) => {
        &[$(Declared::new(stringify!($name))$(
            .of(<$type>::KIND) $(.among(&[$($choice),+]))? $(.or(stringify!($default)))?
        )?),*]
    };

    (@returns $returns:ident) => { Returns::$returns };
    (@returns $record:ident $($field:ident $(: $type:ty)?),+) => {
        Returns::Record(
            stringify!($record),
            &[$((stringify!($field), [$(<$type>::KIND,)? Kind::Array][0])),+],
        )
    };

    (@work $parameters:tt) => { None };
    (@work (
        $($name:tt $(: $type:ty $([$($choice:literal),+])? $(= $default:expr)?)?),* $(,)?
    ) $work:expr) => {
        Some(|values| {
            let mut values = values.iter();
            // Naming the type passes over `/` and `*`, which have none.
            $($(
                #[allow(unused_variables)]
                let ($name, _) = (values.next().unwrap_or(&Value::None), <$type>::KIND);
            )?)*
            $work
        })
    };

    (@body (
        $($name:tt $(: $type:ty $([$($choice:literal),+])? $(= $default:expr)?)?),* $(,)?
    ) $($body:tt)+) => {
        |arguments| {
            $($(let $name = arguments.take::<$type>(stringify!($name))?;)?)*
            let result: xp::Result<_> = { $($body)+ };
            result?.into_value()
        }
    };
}
pub(crate) use functions;

/// Names the files of a chapter that have rows, for `dynamic/table.rs`.
macro_rules! gather_rows {
    ($($($file:ident)::+),+ $(,)?) => {
        #[cfg(feature = "dynamic")]
        pub(crate) const FILES: &[&[$crate::ops::signature::row::Row]] = &[$($($file::)+ROWS),+];
    };
}
pub(crate) use gather_rows;
