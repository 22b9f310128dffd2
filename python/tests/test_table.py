"""The functions that the module makes from the crate's table."""

import importlib
import inspect
import pickle
import pydoc
import subprocess
import sys

import numpy as np
import pytest
import write_stubs

import xparray as xp

FUNCTIONS = [
    (module, definition.split()[1].split("(")[0])
    for module, definitions in xp._xparray._stubs().items()
    for definition in definitions
    if definition.startswith("def ")
]


def test_the_stubs_are_those_of_the_table():
    stubs = write_stubs.stubs().items()
    stale = [path.name for path, text in stubs if not path.exists() or path.read_text() != text]
    assert not stale, "in python/, run: python tools/write_stubs.py"


def test_every_function_has_a_name_a_signature_and_help_and_pickles():
    assert len(FUNCTIONS) >= 180
    for module, name in FUNCTIONS:
        function = getattr(importlib.import_module(module), name)
        assert (function.__module__, function.__name__) == (module, name)
        assert function.__qualname__ == name
        assert pickle.loads(pickle.dumps(function)) is function
        page = pydoc.render_doc(function, renderer=pydoc.plaintext)
        assert f"{name}{inspect.signature(function)}" in page
        assert function.__doc__.splitlines()[0] in page


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("xp.sum()", "sum() missing 1 required positional argument: 'x'"),
        ("xp.add(x)", "add() missing 1 required positional argument: 'x2'"),
        ("xp.linalg.det(x, 1)", "det() takes 1 positional arguments but 2 were given"),
        ("xp.sum(x, axes=0)", "sum() got an unexpected keyword argument 'axes'"),
        ("xp.sum(x, **{'\\ud800': 0})", "sum() got an unexpected keyword argument"),
        ("xp.meshgrid(arrays=x)", "meshgrid() got an unexpected keyword argument 'arrays'"),
        ("xp.sin(x=x)", "sin() got some positional-only arguments passed as keyword arguments"),
        ("xp.reshape(x, 3, shape=3)", "reshape() got multiple values for argument 'shape'"),
    ],
)
def test_arguments_that_do_not_fit_the_signature_are_named(code, message):
    with pytest.raises(TypeError) as caught:
        eval(code, {"xp": xp, "x": xp.ones(3)})
    assert str(caught.value).startswith(message)


def test_an_argument_of_the_wrong_type_is_named():
    with pytest.raises(TypeError) as caught:
        xp.sum(xp.ones(3), keepdims="yes")
    assert caught.value.__notes__ == ["while processing 'keepdims'"]


def test_a_keyword_need_not_be_interned():
    keyword = "".join(["keep", "dims"])
    assert keyword is not sys.intern("keepdims")
    assert xp.sum(xp.ones(3), **{keyword: True}).shape == (1,)


def test_lists_and_huge_integers_take_the_dtype_beside_them():
    x, huge = xp.ones(2, dtype=xp.float32), 2**200
    assert xp.add([1, 2], x).dtype == xp.float32
    assert xp.where([True, False], [1, 2], x).dtype == xp.float32
    assert xp.clip(x, [0, 2], xp.ones(2)).dtype == xp.float32
    assert float(xp.full((), huge, dtype=xp.float64)) == float(huge)
    assert float(xp.full_like(xp.ones(()), huge)) == float(huge)
    assert float(xp.linspace(0, huge, 2)[1]) == float(huge)
    assert xp.result_type(huge, x, 1) == xp.float32
    with pytest.raises(OverflowError):
        xp.full((), huge)


def test_a_function_can_be_called_while_the_interpreter_shuts_down():
    code = """
import os, xparray as xp
class Last:
    def __del__(self, ones=xp.ones, write=os.write):
        write(1, b"%d" % ones(3).size)
last = Last()
"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).stdout == b"3"


def test_gathered_bools_of_any_byte_come_out_as_bools():
    mask = xp.asarray(np.array([0, 2, 255], dtype=np.uint8).view(bool))
    assert bytes(xp.take(mask, xp.asarray([2, 0, 1]))) == b"\1\0\1"
