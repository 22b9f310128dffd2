//! Operators and casts.
