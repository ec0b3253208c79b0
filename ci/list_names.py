"""Lists the names that a framework has, for `opdiff audit` and `opdiff scan`.

    PYTHON ci/list_names.py mindspore|paddle|torch

PYTHON is the interpreter that has the release. Each line of the file is a namespace and its
members. A namespace that is not listed is never said to lack a name.
"""

import contextlib
import gzip
import importlib
import pkgutil
import sys
import warnings
from pathlib import Path
from types import ModuleType

DEEPEST = 4


def members(namespace):
    names = set(dir(namespace))
    names |= {module.name for module in pkgutil.iter_modules(vars(namespace).get("__path__", []))}
    lookup = vars(namespace).get("__getattr__")
    if isinstance(namespace, ModuleType) and lookup:
        # What a module makes on demand is named in that function or in a table beside it.
        tables = [v for v in vars(namespace).values() if isinstance(v, (dict, set, list, tuple))]
        guesses = [*lookup.__code__.co_consts, *(key for table in tables for key in table)]
        names |= {g for g in guesses if isinstance(g, str) and child(namespace, g) is not None}
    return {name for name in names if name.isidentifier()}


def child(namespace, name):
    with contextlib.suppress(Exception):
        return getattr(namespace, name)


def walk(path, namespace, found):
    found[path] = members(namespace)
    if not isinstance(namespace, ModuleType):
        return
    for name in sorted(found[path]):
        own = f"{path}.{name}"
        member = None if name.startswith("_") else child(namespace, name)
        is_submodule = isinstance(member, ModuleType) and member.__name__ == own
        if (is_submodule and own.count(".") < DEEPEST) or own.partition(".")[2] == "Tensor":
            walk(own, member, found)


def main(framework):
    warnings.simplefilter("ignore")
    found = {}
    for root in ["torch", "torchvision"] if framework == "torch" else [framework]:
        walk(root, importlib.import_module(root), found)
    version = sys.modules[framework].__version__.partition("+")[0]
    text = "".join(f"{' '.join([path, *sorted(names)])}\n" for path, names in sorted(found.items()))
    file = Path(__file__).parent.parent / "reports/baselines" / f"{framework}-{version}.names.gz"
    file.write_bytes(gzip.compress(text.encode(), mtime=0))
    print(f"{file.name}: {len(found)} namespaces")


if __name__ == "__main__":
    main(*sys.argv[1:])
