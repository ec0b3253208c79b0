"""`Sequential`, `ModuleList` and `ModuleDict`, judged by what they hold after each operation."""

from collections.abc import Mapping
from typing import Any

from opdiff.declare import OMIT, Call, Draw, case, invalid, policy

from .models import code, codes, rows


def uses(reads: Mapping[str, str], edits: Mapping[str, str], new: str) -> dict[str, Any]:
    """Functions of the container `c`. An edit gives the container, whatever the method returns."""
    edited = {label: f"[{text}, c][1]" for label, text in edits.items()}
    menu = {"takes it as it is": "c", **reads, **edited}
    return codes({label: text.replace("NEW", new) for label, text in menu.items()}, "lambda c: {}")


NEW = "$lib_block(9)"
READS = {
    "takes an item": "c[1]",
    "takes an item from the end": "c[-1]",
    "takes a slice from the start": "c[:2]",
    "takes a slice that skips the first": "c[1:]",
    "pops an item": "c.pop(1)",
    "adds another container": "c + type(c)(OTHERS)",
}
EDITS = {
    "appends": "c.append(NEW)",
    "extends": "c.extend([NEW])",
    "inserts": "c.insert(1, NEW)",
    "inserts at the start": "c.insert(0, NEW)",
    "replaces an item": "c.__setitem__(1, NEW)",
    "replaces an item from the end": "c.__setitem__(-1, NEW)",
    "deletes an item": "c.__delitem__(1)",
    "deletes an item from the end": "c.__delitem__(-1)",
    "deletes a slice": "c.__delitem__(slice(0, 2))",
}
OUT_OF_RANGE = {"takes an item out of range": invalid(code("lambda c: c[7]"))}
THREE = "[$lib_block(number) for number in (1, 2, 3)]"
LAYERS = {
    "are three layers": THREE,
    "are twelve layers": "[$lib_block(number / 8) for number in range(12)]",
    "repeat a layer": "[$lib_block(1)] * 2 + [$lib_block(2)]",
}
NAMED = '[("stem", $lib_block(1)), ("body", $lib_block(2)), ("head", $lib_block(3))]'
# As lists, so that gradients are compared for the output alone.
STATE = "[(key, x.tolist()) for key, x in use(container).state_dict().items()]"
HELD = f"{STATE}, [layer.number for layer in container], len(container)"


def _list_uses(others: str) -> dict[str, Any]:
    reads = {label: text.replace("OTHERS", others) for label, text in READS.items()}
    return {**uses(reads, EDITS, NEW), **OUT_OF_RANGE}


SEQUENTIAL_USES, LIST_USES = _list_uses("NEW"), _list_uses("[NEW]")
AS_IT_IS, APPENDS = "takes it as it is", "appends"
SEQUENCES = codes({**LAYERS, "are named in an OrderedDict": f"[collections.OrderedDict({NAMED})]"})
LISTS = codes({**LAYERS, "are a tuple": f"tuple({THREE})", "are a generator": f"iter({THREE})"})


def _few(menu: Mapping[str, Any], *labels: str) -> dict[str, Any]:
    return {label: menu[label] for label in labels}


RUN = f"{HELD}, container(input)"


@case("torch.nn.Sequential", "(args, use, input)", script=f"container = $api(*args)\n{RUN}")
def sequential(draw: Draw) -> Call:
    args = draw.pick("args", {**SEQUENCES, "are none": []})
    menu = SEQUENTIAL_USES if args else _few(SEQUENTIAL_USES, AS_IT_IS, APPENDS)
    return Call(args=args, use=draw.pick("use", menu), input=rows(draw))


BUILT = "container = $api() if modules is None else $api(modules)\n"


@case("torch.nn.ModuleList", "(use, modules=None)", policy=policy.EXACT, script=BUILT + HELD)
def module_list(draw: Draw) -> Call:
    modules = draw.pick("modules", {**LISTS, "are left out": OMIT})
    menu = _few(LIST_USES, AS_IT_IS, APPENDS, "extends") if modules is OMIT else LIST_USES
    return Call(modules=modules, use=draw.pick("use", menu))


DICTS = codes(
    {
        "are a dict": f"dict({NAMED})",
        "are an OrderedDict": f"collections.OrderedDict({NAMED})",
        "are pairs": NAMED,
        "repeat a layer": 'dict.fromkeys(["stem", "body"], $lib_block(1))',
    }
)
DICT_EDITS = {
    "sets a new key": 'c.__setitem__("added", NEW)',
    "updates": 'c.update({"last": NEW, "added": NEW})',
    "replaces an item": 'c.__setitem__("body", NEW)',
    "deletes an item": 'c.__delitem__("body")',
    "clears it": "c.clear()",
}
DICT_USES = {
    **uses({"takes an item": 'c["body"]', "pops an item": 'c.pop("body")'}, DICT_EDITS, NEW),
    "takes a key that it lacks": invalid(code('lambda c: c["other"]')),
    "sets a key with a dot": invalid(code(f'lambda c: [c.__setitem__("a.b", {NEW}), c][1]')),
}


@case(
    "torch.nn.ModuleDict",
    "(use, modules=None)",
    policy=policy.EXACT,
    script=BUILT
    + """state = list(use(container).state_dict().items())
items = [(key, layer.number) for key, layer in container.items()]
state, items, list(container), len(container), "body" in container""",
)
def module_dict(draw: Draw) -> Call:
    modules = draw.pick("modules", {**DICTS, "are left out": OMIT})
    menu = _few(DICT_USES, AS_IT_IS, "sets a new key", "updates") if modules is OMIT else DICT_USES
    return Call(modules=modules, use=draw.pick("use", menu))
