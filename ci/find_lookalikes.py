"""Lists the installed targets' APIs that share a torch API's name, but that no table pairs with it.

Prints cases/lookalikes.csv. Run it after a pin changes.
"""

import importlib
import inspect
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import reduce

from opdiff.catalogue.claims import read_claims

_FUNCTIONS = ("mindspore.ops", "mindspore.numpy", "paddle", "paddle.nn.functional", "paddle.linalg")
SEARCHED = {
    "torch": ("mindspore.mint", *_FUNCTIONS),
    "torch.Tensor": ("mindspore.Tensor", "paddle.Tensor"),
    "torch.fft": ("mindspore.ops", "paddle.fft"),
    "torch.linalg": ("mindspore.mint.linalg", *_FUNCTIONS),
    "torch.nn.functional": ("mindspore.mint.nn.functional", *_FUNCTIONS),
    "torch.special": ("mindspore.mint.special", *_FUNCTIONS),
}


def members(framework: str, namespaces: list[str]) -> dict[str, int]:
    """Each function, method or property, with a number that its aliases share."""
    root = importlib.import_module(framework)
    importlib.import_module("mindspore.numpy" if framework == "mindspore" else framework)
    found = {}
    for namespace in namespaces:
        owner = reduce(getattr, namespace.split(".")[1:], root)
        for name in dir(owner):
            value = inspect.getattr_static(owner, name, None)
            is_api = inspect.isroutine(value) or inspect.isdatadescriptor(value)
            if is_api and not name.startswith("_"):
                found[f"{namespace}.{name}"] = id(value)
    return found


def main() -> None:
    spaces = {*SEARCHED, *(space for group in SEARCHED.values() for space in group)}
    apis: dict[str, int] = {}
    for framework in ("torch", "mindspore", "paddle"):
        # The frameworks cannot share a process.
        with ProcessPoolExecutor(1) as process:
            own = [space for space in spaces if space.partition(".")[0] == framework]
            apis |= process.submit(members, framework, own).result()

    paired = defaultdict(set)
    for claim in read_claims():
        paired[claim.torch_api].add((claim.target, apis.get(claim.target_api)))
    print("torch_api,target_api")
    for api in sorted(api for api in apis if api.startswith("torch.")):
        namespace, _, name = api.rpartition(".")
        for other in (f"{space}.{name}" for space in SEARCHED[namespace]):
            function = (other.partition(".")[0], apis.get(other))
            if other in apis and function not in paired[api]:
                paired[api].add(function)
                print(f"{api},{other}")


if __name__ == "__main__":
    main()
