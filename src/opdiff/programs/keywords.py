"""`$given(...)` and `$rest` in a template: keywords that are passed only if the sample has them.

So a port can convert arguments and still leave the target's own defaults to show.
"""

import ast
import re
from functools import lru_cache

from opdiff.catalogue.signature import Signature

_GIVEN = re.compile(r"\$given(\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))")
_NOTHING = "\0"
_GAP = re.compile(r",\s*\0|\0(?:,\s*\0)*,?\s*")
_NAME = re.compile(r"(?<![\w.$])\w+\b(?!=[^=])")


@lru_cache(maxsize=4096)
def with_keywords(code: str, signature: Signature, given: frozenset[str]) -> str:
    """`$given(a, b=c[0])` is `a=a, b=c[0]`; `$rest` is all that the code does not mention."""
    if "$given" not in code and "$rest" not in code:
        return code
    absent = set(signature.names) - given

    def expand(match: re.Match[str]) -> str:
        call = ast.parse(f"f{match[1]}", mode="eval").body
        assert isinstance(call, ast.Call)
        items = [(ast.unparse(name), ast.unparse(name)) for name in call.args]
        items += [(str(keyword.arg), ast.unparse(keyword.value)) for keyword in call.keywords]
        kept = (f"{key}={text}" for key, text in items if absent.isdisjoint(_NAME.findall(text)))
        return ", ".join(kept) or _NOTHING

    unmentioned = given - set(_NAME.findall(code))
    rest = ", ".join(f"{p.name}={p.name}" for p in signature.parameters if p.name in unmentioned)
    return _GAP.sub("", _GIVEN.sub(expand, code).replace("$rest", rest or _NOTHING))
