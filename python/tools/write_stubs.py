"""Rewrites the type stubs of the table's functions from the installed module.

Run `python tools/write_stubs.py` in `python/`, after `maturin develop`.
"""

import importlib
import subprocess
import sys
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "package" / "xparray"
MARKER = "# From here on, tools/write_stubs.py writes this file from the table of functions.\n"


def ruff(path: Path, text: str, *command: str) -> str:
    arguments = [sys.executable, "-m", "ruff", *command, "--quiet", "--stdin-filename", str(path)]
    return subprocess.run(arguments, input=text, capture_output=True, text=True, check=True).stdout


def stubs() -> dict[Path, str]:
    """The text that each file should have."""
    modules: dict[str, list[str]] = importlib.import_module("xparray._xparray")._stubs()
    root = PACKAGE / "__init__.pyi"
    handwritten = root.read_text().partition(MARKER)[0]
    definitions = sorted(modules.pop("xparray"), key=lambda text: (" = extra." in text, text))
    records = [text.split()[1].split("(")[0] for text in definitions if text.startswith("class")]
    shared = ["Array", "DType", "_Device", "_DType", "_Ints", "_Operand", "_SupportsArray"]
    texts = {}
    imports = []
    for module, functions in modules.items():
        name = module.removeprefix("xparray.")
        imports.append(f"from . import {name} as {name}")
        members = vars(importlib.import_module(module)).values()
        classes = [member for member in members if isinstance(member, type)]
        path = PACKAGE / f"{name}.pyi"
        head = path.read_text().partition(MARKER)[0] if path.exists() else ""
        generated_head = [
            MARKER,
            "from collections.abc import Sequence",
            "from typing import Any, Literal",
            f"from . import {', '.join(shared + records)}",
            *(f"class {each.__name__}({each.__bases__[0].__name__}): ..." for each in classes),
        ]
        # Only the root module has a dtype named `bool`.
        functions = [function.replace("_Bool", "bool") for function in functions]
        lines = ([head + MARKER] if head else generated_head) + functions
        texts[path] = ruff(path, "\n".join(lines), "check", "--fix-only", "--select", "F401,I")
    imports = [line for line in imports if line not in handwritten]
    handwritten = handwritten.replace("from . import", "\n".join([*imports, "from . import"]), 1)
    whole = "\n".join([handwritten + MARKER, *definitions])
    texts[root] = ruff(root, whole, "check", "--fix-only", "--select", "I")
    return {path: ruff(path, text, "format") for path, text in texts.items()}


if __name__ == "__main__":
    for path, text in stubs().items():
        path.write_text(text)
