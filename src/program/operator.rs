//! An elementwise operator: its dtype rules, and its form for each kind of device.

use std::fmt;

use crate::dtype::{Class, DType, Element};
use crate::error::Result;
use crate::program::kernel::Kernel;
use crate::storage::{Device, Dims};

/// How the dtype of a result follows from the operands' common dtype.
#[derive(Clone, Copy)]
pub enum ResultRule {
    Same,
    Bool,
    Real,
}

/// What an operator does to real floats, where a back end has an instruction for that.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// The second operand if it is greater or NaN, and otherwise the first.
    Maximum,
    /// Likewise, if it is less.
    Minimum,
    /// With an exponent of 2, exactly the square.
    Power,
    Square,
    Root,
    Negate,
    Magnitude,
}

/// An operator's form for a GPU, in CUDA C++.
pub struct Text {
    /// What the body calls the operands.
    pub parameters: &'static [&'static str],
    /// An expression, or statements in braces.
    pub body: &'static str,
}

/// An operator's form for one dtype and one kind of device.
#[derive(Clone, Copy)]
pub enum Arm {
    /// The host's loop.
    Host(Kernel),
    /// The code for a GPU.
    Text(DType, &'static Text),
}

impl Arm {
    /// The code for elements of type `T`.
    pub const fn text<T: Element>(text: &'static Text) -> Arm {
        Arm::Text(T::DTYPE, text)
    }
}

/// An elementwise operator as a run-time value, for code that calls operators by name.
///
/// The built-in ones are listed by [`registry::operators`](crate::registry::operators).
pub struct Operator {
    name: &'static str,
    parameters: &'static [&'static str],
    class: Class,
    rule: ResultRule,
    kernels: [Option<Kernel>; DType::COUNT],
    /// By working dtype.
    #[cfg_attr(not(feature = "cuda"), expect(dead_code))]
    pub(crate) texts: [Option<&'static Text>; DType::COUNT],
    /// Whether the first operand is a bool that takes no part in promotion.
    pub(crate) has_condition: bool,
    /// Whether the result has the first operand's dtype, whatever the others have.
    pub(crate) keeps_first_dtype: bool,
    /// Whether a negative integer as the last operand is an error, found before anything is written.
    has_exponent: bool,
    pub(crate) arithmetic: Option<Arithmetic>,
}

impl Operator {
    /// The first arm of each kind for a dtype wins. `f16` and `bf16` fall back on `f32`'s.
    #[doc(hidden)]
    pub const fn new(
        name: &'static str,
        parameters: &'static [&'static str],
        class: Class,
        rule: ResultRule,
        mut arms: &[&[&[Arm]]],
    ) -> Operator {
        let (mut kernels, mut texts) = ([None; DType::COUNT], [None; DType::COUNT]);
        while let [earlier @ .., arm] = arms {
            let mut groups = *arm;
            while let [group, other_groups @ ..] = groups {
                let mut group = *group;
                while let [form, rest @ ..] = group {
                    match *form {
                        Arm::Host(kernel) => kernels[kernel.dtype as usize] = Some(kernel),
                        Arm::Text(dtype, text) => {
                            assert!(
                                text.parameters.len() == parameters.len(),
                                "a `cuda` arm must have one parameter for each operand"
                            );
                            texts[dtype as usize] = Some(text);
                        }
                    }
                    group = rest;
                }
                groups = other_groups;
            }
            arms = earlier;
        }
        let mut dtypes = DType::ALL;
        while let [dtype, rest @ ..] = dtypes {
            if dtype.is_half() && kernels[*dtype as usize].is_none() {
                assert!(
                    texts[*dtype as usize].is_none(),
                    "a `cuda` arm for a 16-bit float needs a Rust arm for it too"
                );
                kernels[*dtype as usize] = kernels[DType::Float32 as usize];
            }
            assert!(
                kernels[*dtype as usize].is_some() || !class.contains(*dtype),
                "the operator lacks a kernel for some dtype of its class"
            );
            dtypes = rest;
        }
        Operator {
            name,
            parameters,
            class,
            rule,
            kernels,
            texts,
            has_condition: false,
            keeps_first_dtype: false,
            has_exponent: false,
            arithmetic: None,
        }
    }

    pub(crate) const fn with_condition(self) -> Operator {
        Operator { has_condition: true, ..self }
    }

    pub(crate) const fn keeping_first_dtype(self) -> Operator {
        Operator { keeps_first_dtype: true, ..self }
    }

    pub(crate) const fn with_exponent(self) -> Operator {
        Operator { has_exponent: true, ..self.doing(Arithmetic::Power) }
    }

    pub(crate) const fn doing(self, arithmetic: Arithmetic) -> Operator {
        Operator { arithmetic: Some(arithmetic), ..self }
    }

    /// The name of the operator's function.
    ///
    /// ```
    /// assert!(xparray::registry::operators().any(|operator| operator.name() == "add"));
    /// ```
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The names of the operands.
    ///
    /// ```
    /// assert_eq!(xparray::registry::find("add").unwrap().parameters(), ["x1", "x2"]);
    /// ```
    pub fn parameters(&self) -> &'static [&'static str] {
        self.parameters
    }

    /// The dtypes that the operator takes.
    ///
    /// ```
    /// use xparray::{class::Class, registry};
    /// assert_eq!(registry::find("add").unwrap().class(), Class::Numeric);
    /// ```
    pub fn class(&self) -> Class {
        self.class
    }

    /// The dtype in which operands that promote to `common` are computed.
    #[inline]
    pub(crate) fn working_dtype(&self, common: DType) -> Result<DType> {
        self.class.require(common)?;
        Ok(self.kernel(common).dtype)
    }

    /// The host's loop for a working dtype.
    #[inline]
    pub(crate) fn kernel(&self, working: DType) -> Kernel {
        self.kernels[working as usize].expect("`new` checked the class")
    }

    #[inline]
    pub(crate) fn checks_exponent(&self, common: DType) -> bool {
        self.has_exponent && common.is_signed_integer()
    }

    /// The kernel for operands that all have `dtype`, if they need no cast and no check.
    #[inline]
    pub(crate) fn plain_kernel(&self, dtype: DType) -> Option<Kernel> {
        let is_checked = self.has_condition || self.checks_exponent(dtype);
        self.kernels[dtype as usize]
            .filter(|kernel| kernel.dtype == dtype && !is_checked && self.class.contains(dtype))
    }

    #[inline]
    pub(crate) fn result_dtype(&self, common: DType) -> DType {
        match self.rule {
            ResultRule::Same => common,
            ResultRule::Bool => DType::Bool,
            ResultRule::Real => common.real(),
        }
    }
}

/// What one use of an operator computes in, and gives.
pub(crate) struct Signature {
    pub common: DType,
    pub result: DType,
    pub shape: Dims,
    pub device: Device,
}

impl fmt::Debug for Operator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}({})", self.name, self.parameters.join(", "))
    }
}
