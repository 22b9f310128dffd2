"""Run by `python -c`. It reads the package as one line of JSON, so that it needs no file."""

import json
import sys
import types

for name, source in json.loads(sys.stdin.buffer.readline()):
    module = sys.modules[name] = types.ModuleType(name)
    module.__package__ = "xparray_worker"
    module.__path__ = []
    exec(compile(source, name, "exec"), vars(module))
sys.modules["xparray_worker.main"].main(*sys.argv[1:])
