//! The built-in elementwise operators as run-time values, for bindings and test suites.
//!
//! ```
//! use xparray::{Scalar, array, registry};
//!
//! let x = array![1, 2].into_dyn();
//! let add = registry::find("add").unwrap();
//! assert_eq!(add.call([(&x).into(), Scalar::Int(10).into()])?, array![11, 12].into_dyn());
//! # Ok::<(), xparray::Error>(())
//! ```

use smallvec::SmallVec;

use super::elementwise::CHAPTERS;
use crate::array::eval::Target;
use crate::array::lent::Lent;
use crate::array::operand::{Arr, Eager, Fused, Mode};
use crate::array::{DynArray, Expr, Operand};
use crate::dtype::{Dyn, Scalar};
use crate::error::Result;
use crate::program::kernel::MAX_OPERANDS;
use crate::program::operand::Arg;
pub use crate::program::operator::Operator;

/// Every elementwise function of the main namespace.
///
/// ```
/// assert!(xparray::registry::operators().count() >= 67);
/// ```
pub fn operators() -> impl Iterator<Item = &'static Operator> {
    CHAPTERS.iter().flat_map(|chapter| chapter.iter().copied())
}

/// The operator of this name.
///
/// ```
/// assert!(xparray::registry::find("hypot").is_some());
/// ```
pub fn find(name: &str) -> Option<&'static Operator> {
    operators().find(|operator| operator.name() == name)
}

/// An array, an expression or a scalar, whichever it turns out to be at run time.
///
/// Any elementwise function takes one beside a [`DynArray`] or another `Argument`.
pub struct Argument<'a>(pub(crate) Arg<'a>);

impl<'a> From<&'a DynArray> for Argument<'a> {
    fn from(array: &'a DynArray) -> Self {
        Argument(array.into_arg())
    }
}

#[cfg(feature = "dynamic")]
impl From<&crate::foreign::deferred::Graph> for Argument<'_> {
    fn from(graph: &crate::foreign::deferred::Graph) -> Self {
        Argument(graph.to_arg())
    }
}

macro_rules! owned_arguments {
    ($($type:ty),*) => {$(
        impl From<$type> for Argument<'_> {
            fn from(operand: $type) -> Self {
                Argument(operand.into_arg())
            }
        }
    )*};
}
owned_arguments!(DynArray, Expr<Dyn>, Scalar);

impl Operand for Argument<'_> {
    type Kind = Arr<Dyn>;
    type Mode = Eager;
    fn into_arg<'a>(self) -> Arg<'a>
    where
        Self: 'a,
    {
        self.0
    }

    fn as_lent(&self) -> Lent<'_> {
        match &self.0 {
            Arg::Borrowed(raw) => Lent::Stored(raw),
            Arg::Owned(raw) => Lent::Stored(raw),
            Arg::Scalar(scalar) => Lent::Scalar(*scalar),
            Arg::Lazy(lazy) => Lent::Pending(lazy, None),
        }
    }
}

impl std::fmt::Debug for Argument<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Argument").finish_non_exhaustive()
    }
}

fn collect<'a>(
    arguments: impl IntoIterator<Item = Argument<'a>>,
) -> SmallVec<[Arg<'a>; MAX_OPERANDS]> {
    arguments.into_iter().map(|argument| argument.0).collect()
}

impl Operator {
    /// Calls the operator's function.
    ///
    /// ```
    /// # use xparray::{array, registry};
    /// let x = array![1, -2].into_dyn();
    /// assert_eq!(registry::find("abs").unwrap().call([(&x).into()])?, array![1, 2].into_dyn());
    /// # Ok::<(), xparray::Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of the function, and the wrong number of arguments.
    pub fn call<'a>(
        &'static self,
        arguments: impl IntoIterator<Item = Argument<'a>>,
    ) -> Result<DynArray> {
        Eager::call(self, &mut collect(arguments))
    }

    /// Builds an expression that calls the operator.
    ///
    /// ```
    /// let x = xparray::array![4.0].into_dyn();
    /// let root = xparray::registry::find("sqrt").unwrap().call_lazy([x.into()]);
    /// assert_eq!(root.eval()?.item()?, 2.0.into());
    /// # Ok::<(), xparray::Error>(())
    /// ```
    pub fn call_lazy<'a>(
        &'static self,
        arguments: impl IntoIterator<Item = Argument<'a>>,
    ) -> Expr<Dyn> {
        Fused::call(self, &mut collect(arguments))
    }

    /// Calls the operator with `target` as its first operand, and stores the result there.
    ///
    /// ```
    /// let mut x = xparray::array![2, 3].into_dyn();
    /// xparray::registry::find("pow").unwrap().call_in_place(&mut x, [xparray::Scalar::Int(2).into()])?;
    /// assert_eq!(x, xparray::array![4, 9].into_dyn());
    /// # Ok::<(), xparray::Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of the function, and a result that does not fit the target's dtype and shape. The
    /// target is then left as it was.
    pub fn call_in_place<'a>(
        &'static self,
        target: &mut DynArray,
        others: impl IntoIterator<Item = Argument<'a>>,
    ) -> Result<()> {
        Target::array(target.raw_mut()).update(self, collect(others))
    }
}
