from typing import Final, Self, final

from . import Array, _Operand

@final
class Stats:
    count: Final[Array]
    sum: Final[Array]
    integer_sum: Final[int | None]
    min: Final[Array]
    max: Final[Array]
    mean: Final[Array]
    var: Final[Array]
    std: Final[Array]

@final
class RunningStats:
    def __new__(cls, *, per_column: bool = False) -> Self: ...
    def fork(self) -> RunningStats: ...
    def push(self, slab: _Operand, /) -> None: ...
    def merge(self, other: RunningStats, /) -> None: ...
    def finish(self) -> Stats | None: ...
