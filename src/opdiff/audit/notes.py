"""What a row's note claims. Only a note that is understood whole is held to promise agreement."""

import re
from typing import cast, get_args

from opdiff.catalogue.claims import ClaimClass

_VENDOR = r"(?:mindspore|paddlepaddle|paddle)"
_ALIKE = re.compile(
    r"(?:the )?functions? (?:are|is) consistent|consistent functions?"
    r"|\b(?:consistent|same|identical|equivalent)\b|功能一致|参数完全一致|完全一致|无参数|^一致$"
)
_RENAMED = re.compile(
    r"(?:the )?parameter names are (?:inconsistent|different)"
    r"|(?:inconsistent|different) parameter names"
    rf"|{_VENDOR} has an additional parameter \w+(?: = \w+)?"
    rf"|仅? ?参数名(?:不一致|不同)|仅? ?{_VENDOR} ?参数更多"
)
_ABSENT = re.compile(
    rf"{_VENDOR} (?:has no|does not contain)(?: the)? parameter `?\w+`?"
    rf"|{_VENDOR} ?未定义(?:(?:以及)?`?[a-z_]+`?参数(?:代表输出tensor(?:类型)?)?)+"
)
_PARAMETER = re.compile(r"parameter `?(\w+)|([a-z_]+)`?参数")
_FILLER = re.compile(r"\bbut\b|\band\b|但是?|[\W_]")
_DIFFERS = re.compile(
    r"diff|inconsistent|not consistent|overload|组合实现|差异|不一致|不同|参数更多"
)


def claim_of(note: str | None) -> tuple[ClaimClass, tuple[str, ...]] | None:
    """The class, and the parameters that it calls absent. A table without notes maps equals."""
    text = "same" if note is None else note.lower()
    if text in get_args(ClaimClass):
        return cast(ClaimClass, text), ()
    absent = tuple(a or b for part in _ABSENT.findall(text) for a, b in _PARAMETER.findall(part))
    rest = _ALIKE.sub("", _RENAMED.sub("", _ABSENT.sub("", text)))
    if _FILLER.sub("", rest):
        return ("differs", ()) if _DIFFERS.search(rest) else None
    if rest == text:
        return None
    return "subset" if absent else "renamed" if _RENAMED.search(text) else "same", absent
