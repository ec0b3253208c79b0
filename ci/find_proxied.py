"""Lists what Paddle's torch proxy gives for a name, unless PaConvert calls that a drop-in too.

Prints cases/claims/paddle-proxy-3.3.1.csv. Run it after Paddle's pin changes.
"""

import contextlib
import importlib
from functools import reduce
from typing import Any

import paddle

from opdiff.catalogue.claims import PROXY, read_claims

_RELEASED = "paconvert-3.3.1"


def found(api: str) -> Any:
    first, *rest = api.split(".")
    with contextlib.suppress(ImportError, AttributeError, ValueError):
        return reduce(getattr, rest, importlib.import_module(first))
    return None


def main() -> None:
    claims = [claim for claim in read_claims() if claim.source != PROXY]
    promised = {
        (claim.torch_api, id(found(claim.target_api)))
        for claim in claims
        if claim.claim == "same" and claim.source == _RELEASED
    }
    paddle.enable_compat()
    print("torch_api,target_api,claim,renames,absent,area,correction")
    for api, area in sorted({claim.torch_api: claim.area for claim in claims}.items()):
        given = found(api) if api.startswith("torch.") and area != "platform" else None
        names = (api.replace("torch", root, 1) for root in ("paddle", "paddle.compat"))
        name = next((name for name in names if given is not None and found(name) is given), "")
        if name and (api, id(given)) not in promised:
            print(f"{api},{name},same,,,{area},")


if __name__ == "__main__":
    main()
