"""Ways in which other array libraries have gone wrong, each with the right answer."""

import ast
import cmath
import json
import math
from pathlib import Path

import pytest

import xparray as xp

LINES = Path(__file__).with_name("reported-bugs.jsonl").read_text().splitlines()
REFUSALS = (IndexError, MemoryError, OverflowError, TypeError, ValueError)


def assert_value(got, want, rtol):
    if rtol is not None and cmath.isfinite(want):
        assert abs(got - want) <= rtol * abs(want)
    else:
        # Equal text means the same NaN-ness and the same sign of zero.
        assert repr(got) == repr(want)


def assert_array(result, expect):
    assert result.dtype == getattr(xp, expect["dtype"])
    assert result.shape == tuple(expect["shape"])
    for got, want in zip(xp.reshape(result, (-1,)), expect["values"], strict=True):
        if xp.isdtype(result.dtype, "complex floating"):
            assert_value(complex(got), complex(*map(float, want)), expect.get("rtol"))
        elif xp.isdtype(result.dtype, "real floating"):
            assert_value(float(got), float(want), expect.get("rtol"))
        else:
            assert int(got) == want


@pytest.mark.parametrize("case", [json.loads(line) for line in LINES], ids=lambda case: case["id"])
def test_reported_case(case):
    expect = case["expect"]
    scope = {"xp": xp, "math": math, "nan": math.nan, "inf": math.inf}
    *setup, last = ast.parse(case["code"]).body
    exec(ast.unparse(ast.Module(setup, [])), scope)
    try:
        exec(ast.unparse(last), scope)
    except REFUSALS:
        if "values" in expect:
            raise
    else:
        assert not expect.get("raises")
        if "values" in expect:
            assert_array(scope["r"], expect)
