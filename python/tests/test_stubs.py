"""Every public name and method has a stub with its signature, and a docstring."""

import ast
import inspect
from pathlib import Path

import pytest

import xparray as xp

MODULES = [xp, *(each for name in xp.__all__ if inspect.ismodule(each := getattr(xp, name)))]


def declarations(body):
    """The statement of a stub for each name that it offers."""
    found = {}
    for node in body:
        match node:
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                found[name] = node
            case ast.AnnAssign(target=ast.Name(name)) | ast.Assign(targets=[ast.Name(name)]):
                found[name] = node
            case ast.ImportFrom(level=1):
                found |= {alias.asname: node for alias in node.names if alias.asname}
    return found


def public(names):
    return {name for name in names if not name.startswith("_")}


def parameters(signature):
    return [(p.name, p.kind, p.default) for p in signature.parameters.values() if p.name != "self"]


def declared_signature(definition):
    for argument in ast.walk(definition.args):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    return inspect.signature(eval(f"lambda {ast.unparse(definition.args)}: None"))


def check(name, value, node):
    if callable(value) or inspect.isdatadescriptor(value):
        assert value.__doc__, f"{name} has no docstring"
    if isinstance(node, ast.FunctionDef) and callable(value):
        assert parameters(inspect.signature(value)) == parameters(declared_signature(node)), name
    if inspect.isclass(value) and not issubclass(value, tuple | Exception):
        members = declarations(node.body) if isinstance(node, ast.ClassDef) else None
        assert members is None or public(members) == public(vars(value)), name
        for member in public(vars(value)):
            check(f"{name}.{member}", vars(value)[member], members and members[member])


@pytest.mark.parametrize("module", MODULES, ids=lambda module: module.__name__)
def test_each_name_has_a_stub_and_a_docstring(module):
    file = "__init__" if module is xp else module.__name__.removeprefix("xparray.")
    declared = declarations(ast.parse(Path(xp.__file__).with_name(f"{file}.pyi").read_text()).body)
    assert public(declared) == public(module.__all__)
    for name in module.__all__:
        check(name, getattr(module, name), declared[name])
