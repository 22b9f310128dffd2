//! Fused expressions.

use std::fmt;
use std::marker::PhantomData;
use std::sync::OnceLock;

use super::Array;
use crate::dtype::{DType, Dyn, Element, ElementType};
use crate::error::{Result, Tuple};
use crate::program::graph::Lazy;
use crate::storage::Raw;

/// Elementwise operations that will run together, in one pass and with no full-size temporary.
///
/// [`Array::lazy`] starts one, and any elementwise function, method or operator with an `Expr` among its
/// operands extends it. It ends in [`eval`](Self::eval), in [`Array::assign`], or in a reduction,
/// and that is where its errors surface. The bits are those of running each operation at once.
///
/// ```
/// use xparray::{self as xp, array};
///
/// let (x, y) = (array![3.0, 5.0], array![4.0, 12.0]);
/// let length = (x.lazy() * &x + y.lazy().square()).sqrt();
/// assert_eq!(length.eval()?, array![5.0, 13.0]);
/// assert_eq!(length.sum(..)?.item()?, 18.0);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// An expression shares its arrays, so it sees them as they were when it was built; it copies a
/// [`View`](crate::View). Two things are computed while it is built: a part with more than 256
/// nodes, and a signed integer exponent, which must be checked before anything is written.
#[derive(Clone)]
#[must_use = "an expression does nothing until it is evaluated"]
pub struct Expr<T> {
    pub(super) lazy: Lazy,
    /// The result, once generic code has borrowed it.
    pub(super) kept: OnceLock<Raw>,
    element: PhantomData<T>,
}

impl<T: ElementType> Expr<T> {
    pub(super) fn new(lazy: Lazy) -> Self {
        Expr { lazy, kept: OnceLock::new(), element: PhantomData }
    }

    /// Computes the expression.
    ///
    /// ```
    /// use xparray::array;
    /// assert!((array![1, 2].lazy() + array![1, 2, 3]).eval().is_err());
    /// ```
    ///
    /// # Errors
    /// The first error of any operation in it.
    pub fn eval(&self) -> Result<Array<T>> {
        // An error from building the expression already names its operator.
        self.lazy.describe()?;
        Array::produce("eval", || self.lazy.evaluate())
    }

    /// Extends the expression with a cast, as [`Array::astype`] does it.
    ///
    /// ```
    /// let pixels = xparray::array![0u8, 255];
    /// assert_eq!((pixels.lazy().astype::<f32>() / 255).eval()?.to_vec()?, [0.0, 1.0]);
    /// # Ok::<(), xparray::Error>(())
    /// ```
    pub fn astype<U: Element>(&self) -> Expr<U> {
        Expr::new(self.lazy.cast(U::DTYPE))
    }

    /// [`astype`](Self::astype) to a dtype that is known at run time.
    pub(crate) fn cast(&self, dtype: DType) -> Expr<Dyn> {
        Expr::new(self.lazy.cast(dtype))
    }
}

impl<T> fmt::Debug for Expr<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.lazy.describe() {
            Ok((dtype, shape)) => write!(f, "Expr(shape={}, dtype={dtype})", Tuple(shape)),
            Err(error) => write!(f, "Expr({error})"),
        }
    }
}
