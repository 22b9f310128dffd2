//! The one error type.

use std::fmt;
use std::sync::Arc;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong: the function, and the offending shapes, dtypes, axis or value.
///
/// ```
/// use xparray::{self as xp, ErrorKind, array};
///
/// let error = xp::add(array![1, 2], array![1, 2, 3]).unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Shape);
/// assert_eq!(error.to_string(), "add: shapes (2,) and (3,) do not broadcast");
/// ```
#[derive(Clone)]
pub struct Error(Arc<Details>);

#[derive(Clone)]
struct Details {
    kind: ErrorKind,
    function: Option<&'static str>,
    message: String,
}

/// The broad cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A dtype that the function does not take, or dtypes with no common one.
    DType,
    /// Shapes that do not fit together, a negative length, or a size or rank that is too large.
    Shape,
    /// An axis that is out of range, repeated or missing.
    Axis,
    /// An index that is out of bounds or malformed.
    Index,
    /// A scalar outside the range of an integer dtype.
    Overflow,
    /// Any other argument or element with a value that the function does not take.
    Value,
    /// The elements are not laid out as the call needs, and it may not copy them.
    Layout,
    /// The system refused an allocation.
    Allocation,
    /// A singular or indefinite matrix, or a decomposition that did not converge.
    LinAlg,
    /// The system could not read or write a file.
    Io,
    /// A file is damaged, or holds something that is not supported.
    Format,
    /// A device that is missing or has failed, operands on two devices, or a host read of a GPU's memory.
    Device,
}

impl Error {
    /// An error for a function of your own.
    ///
    /// ```
    /// use xparray::{Error, ErrorKind};
    ///
    /// let error = Error::new(ErrorKind::Value, "decay: the rate -1 is not positive");
    /// assert_eq!(error.kind(), ErrorKind::Value);
    /// ```
    #[cold]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Error {
        Error(Arc::new(Details { kind, function: None, message: message.into() }))
    }

    /// The broad cause, for code that handles some errors and not others.
    ///
    /// ```
    /// use xparray::{self as xp, ErrorKind, array};
    /// assert_eq!(xp::add(array![1u8], 300).unwrap_err().kind(), ErrorKind::Overflow);
    /// ```
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Names the function that the user called, in place of any that it called in turn.
    #[cold]
    pub(crate) fn within(mut self, function: &'static str) -> Error {
        Arc::make_mut(&mut self.0).function = Some(function);
        self
    }

    #[cfg(feature = "dynamic")]
    pub(crate) fn with_kind(mut self, kind: ErrorKind) -> Error {
        Arc::make_mut(&mut self.0).kind = kind;
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(function) = self.0.function {
            write!(f, "{function}: ")?;
        }
        f.write_str(&self.0.message)
    }
}

/// One line, since this is what `main` prints when it returns an error.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self} ({:?} error)", self.kind())
    }
}

impl std::error::Error for Error {}

/// Returns early with an error of the given kind and a formatted message.
macro_rules! bail {
    ($kind:ident, $($message:tt)*) => {
        return Err($crate::Error::new($crate::ErrorKind::$kind, format!($($message)*)))
    };
}
pub(crate) use bail;

/// Runs the body of a public function, and puts the function's name on any error.
#[inline]
pub(crate) fn named<T>(function: &'static str, body: impl FnOnce() -> Result<T>) -> Result<T> {
    body().map_err(|error| error.within(function))
}

/// Displays a shape or a list of axes as Python does: `(2, 3)`, `(2,)`, `()`.
pub(crate) struct Tuple<'a, T>(pub &'a [T]);

impl<T: fmt::Display> fmt::Display for Tuple<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        /// As many as an array has axes.
        const MOST_SHOWN: usize = 64;
        let mut items: Vec<String> = self.0.iter().take(MOST_SHOWN).map(T::to_string).collect();
        items.extend((self.0.len() > MOST_SHOWN).then(|| "...".into()));
        write!(f, "({}{})", items.join(", "), if items.len() == 1 { "," } else { "" })
    }
}
