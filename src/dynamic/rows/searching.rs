//! The rows of `ops::searching`.

// src/ops/searching/mod.rs
crate::ops::signature::functions! {
    chapter searching;

    /// The indices of the elements that are not zero, an array for each axis.
    fn nonzero(x: Array, /) -> Arrays { xp::nonzero(x) }

    /// Where each value of x2 would go in the sorted x1.
    #[work(heavy(x2.size()).max(x1.size()))]
    fn searchsorted(
        x1: Array, x2: Operand, /, *,
        side: Literal["left", "right"] = "left", sorter: Option<Array> = None,
    ) -> Array {
        let side = match side {
            "left" => xp::Side::Left,
            "right" => xp::Side::Right,
            _ => bail!(Value, "side is \"left\" or \"right\", not {side:?}"),
        };
        xp::searchsorted(x1, x2, sorter.map_or(side.into(), |sorter| side.sorter(sorter)))
    }
}
