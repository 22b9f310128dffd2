//! What a function takes and returns, as data for a binding to read.

use std::fmt;

/// What a parameter takes.
///
/// A number or a list has no dtype of its own, so a binding that must give it one takes that of the
/// first argument for which [`Kind::lends_dtype`] holds, or else that of the last `Operand`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// An array whose elements are read, unless the function returns a view.
    Array,
    /// An array of which only the shape, dtype and device are read.
    Like,
    /// An array of which some elements are copied to the result, whatever their bits.
    Gathered,
    /// An array that is read once, so that a pending one need not be stored.
    Terms,
    /// An array, or a number or list, which broadcasts with the other operands.
    Operand,
    /// An operand whose dtype the others yield to.
    Leading,
    /// An operand whose dtype has no bearing on the others.
    Condition,
    /// As `Condition`, for a pair of lengths along each axis of the first argument. A binding may
    /// make the array from a mapping of axes to lengths.
    Widths,
    /// Anything that an array can be made from.
    Object,
    /// A number of any kind.
    Number,
    /// A number that a floating dtype will hold.
    Inexact,
    /// True or false.
    Bool,
    /// An integer of 64 bits.
    Int,
    /// An integer of 128 bits.
    WideInt,
    /// A real number.
    Float,
    /// An integer, or a tuple of them.
    Ints,
    /// A name, from among the parameter's choices.
    Literal,
    /// A dtype.
    DType,
    /// A dtype, or an array for its dtype.
    HasDType,
    /// A device.
    Device,
    /// This, or `None`.
    Optional(&'static Kind),
    /// The first if the argument is of its type, and otherwise the second.
    Either(&'static Kind, &'static Kind),
    /// Any number of these.
    Sequence(&'static Kind),
    /// One of these, or a tuple of them.
    OneOrMore(&'static Kind),
    /// Two of these.
    Pair(&'static Kind),
    /// All the remaining positional arguments, as a tuple.
    Variadic(&'static Kind),
}

impl Kind {
    /// Whether numbers and lists among the other arguments yield to this one's dtype.
    pub fn lends_dtype(self) -> bool {
        matches!(
            self,
            Kind::Array
                | Kind::Like
                | Kind::Gathered
                | Kind::Terms
                | Kind::Leading
                | Kind::Variadic(_)
        )
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Kind::Array | Kind::Like | Kind::Gathered | Kind::Terms => "an array",
            Kind::Operand | Kind::Leading | Kind::Condition | Kind::Widths => {
                "an array or a number"
            }
            Kind::Object => "an array, a number or nested tuples",
            Kind::Number | Kind::Inexact => "a number",
            Kind::Bool => "a bool",
            Kind::Int => "an integer of 64 bits",
            Kind::WideInt => "an integer",
            Kind::Float => "a real number",
            Kind::Ints => "an integer or a tuple of integers",
            Kind::Literal => "a string",
            Kind::DType => "a dtype",
            Kind::HasDType => "a dtype or an array",
            Kind::Device => "a device",
            Kind::Optional(kind) => return write!(f, "{kind}, or None"),
            Kind::Either(first, second) => return write!(f, "{first}, or {second}"),
            Kind::Sequence(item) => return write!(f, "a sequence with each item {item}"),
            Kind::OneOrMore(item) => return write!(f, "{item}, or a tuple of such"),
            Kind::Pair(item) => return write!(f, "a pair with each item {item}"),
            Kind::Variadic(item) => return write!(f, "each {item}"),
        })
    }
}

/// What a function returns. A view is of its first argument, and making one reads no element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Returns {
    /// An array that is independent of the arguments.
    Array,
    /// A tuple of such arrays.
    Arrays,
    /// One such array or a tuple of them, as the arguments decide.
    OneOrMore,
    /// A view, which names no element twice.
    View,
    /// A tuple of such views.
    Views,
    /// A view that may not be written.
    ReadOnlyView,
    /// A read-only view of each array of a variadic parameter.
    ReadOnlyViews,
    /// A view if the function gives one when its parameter `copy` is false, and otherwise an array.
    ViewOrCopy,
    /// True or false.
    Bool,
    /// A dtype.
    DType,
    /// A tuple of lengths.
    Shape,
    /// A tuple of this name, with these fields. Its arrays are independent of the arguments.
    Record(&'static str, &'static [(&'static str, Kind)]),
}
