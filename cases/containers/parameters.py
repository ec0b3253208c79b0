"""`Parameter`, and the list and dict that hold parameters."""

from opdiff.declare import OMIT, Call, Draw, case, dtypes, fills, invalid, policy, port

from ..tensors.common import is_plain, shared
from .layer_lists import DICT_EDITS, uses
from .models import code, codes

PARAMETER = ("torch.nn.Parameter", "torch.nn.parameter.Parameter")
TRAINED = """
parameter = {}
if trained:
    (parameter * parameter).sum().backward()
parameter, parameter.requires_grad, parameter.grad
"""


@case(
    PARAMETER,
    "(data, trained, requires_grad=True)",
    policy=policy.EXACT,
    script=TRAINED.format("$api(data, $rest)"),
)
def parameter(draw: Draw) -> Call:
    data = draw.tensor(
        "data", dtype=(*dtypes.FLOATS, "int64", "bool"), values=(fills.DISTINCT,), signed=False
    )
    if data.dtype not in dtypes.FLOATS:
        requires_grad = draw.pick("requires_grad", [False, invalid(True)])
        return Call(data=data, trained=False, requires_grad=requires_grad)
    requires_grad = draw.flag("requires_grad")
    trained = is_plain(data) and requires_grad is not False and draw.pick("trained", [False, True])
    overwritten = shared(draw, "data") if is_plain(data) and not trained else None
    return Call(data=data, trained=trained, requires_grad=requires_grad).then_overwrite(overwritten)


port(
    PARAMETER[0],
    "paddle.*.from_tensor",
    call=TRAINED.format("$api(data, $given(trainable=requires_grad))"),
)
port(
    PARAMETER[1],
    "paddle.create_parameter",
    call=TRAINED.format(
        """paddle.create_parameter(
    data.shape, data.dtype, default_initializer=paddle.nn.initializer.Assign(data)
)
parameter.stop_gradient = not requires_grad"""
    ),
)
port(
    PARAMETER,
    "mindspore.Parameter",
    call="""
    parameter, gradient = mindspore.Parameter(data, $rest), None
    if trained:
        gradient = mindspore.grad(lambda: (parameter * parameter).sum(), None, parameter)()
    parameter, parameter.requires_grad, gradient
    """,
)

NEW = "$lib_parameter(9)"
HELD = """
found = use(container)
listed = [(key, x, x.requires_grad) for key, x in container.named_parameters()]
None if found is container else found, listed, list(container), len(container)
"""
FROZEN = "$lib_parameter(9, trainable=False)"
LIST_USES = {
    **uses(
        {
            "takes an item": "c[1]",
            "takes an item from the end": "c[-1]",
            "takes a slice": "list(c[1:])",
        },
        {
            "appends": "c.append(NEW)",
            "extends": "c.extend([NEW])",
            "replaces an item": "c.__setitem__(1, NEW)",
            "replaces an item by a frozen one": f"c.__setitem__(1, {FROZEN})",
        },
        NEW,
    ),
    "takes an item out of range": invalid(code("lambda c: c[7]")),
}
LISTS = codes(
    {
        "are parameters": "[$lib_parameter(number) for number in (1, 2, 3)]",
        "repeat a parameter": "[$lib_parameter(1)] * 2",
        "are frozen": "[$lib_parameter(number, trainable=False) for number in (1, 2)]",
        "are plain tensors": "[$lib_values(1), $lib_values(2)]",
    }
)


@case(
    "torch.nn.ParameterList",
    "(use, values=None)",
    policy=policy.EXACT,
    script="container = $api() if values is None else $api(values)" + HELD,
)
def parameter_list(draw: Draw) -> Call:
    values = draw.pick("values", {**LISTS, "are left out": OMIT})
    menu = {"appends": LIST_USES["appends"]} if values is OMIT else LIST_USES
    return Call(values=values, use=draw.pick("use", menu))


port(
    "torch.nn.ParameterList",
    "paddle.nn.ParameterList",
    fix="""class ParameterList(paddle.nn.ParameterList):
    def __getitem__(self, index):
        return list(self)[index]

    def __setitem__(self, index, parameter):
        self.add_parameter(str(range(len(self))[index]), parameter)

container = ParameterList(values)"""
    + HELD,
)

PAIRS = '[("stem", $lib_parameter(1)), ("body", $lib_parameter(2)), ("head", $lib_parameter(3))]'
DICTS = codes(
    {
        "are an OrderedDict": f"collections.OrderedDict({PAIRS})",
        "are a dict whose keys are not sorted": f"dict({PAIRS})",
        "are pairs": PAIRS,
        "are plain tensors": '{"body": $lib_values(1)}',
    }
)
DICT_USES = uses(
    {
        "takes an item": 'c["body"]',
        "asks for a key": '("body" in c, "other" in c)',
        "lists the items": "list(c.items())",
        "pops an item": 'c.pop("body")',
    },
    DICT_EDITS,
    NEW,
)


@case(
    "torch.nn.ParameterDict",
    "(use, parameters=None)",
    policy=policy.EXACT,
    script="container = $api() if parameters is None else $api(parameters)" + HELD,
)
def parameter_dict(draw: Draw) -> Call:
    parameters = draw.pick("parameters", {**DICTS, "are left out": OMIT})
    menu = {"sets a new key": DICT_USES["sets a new key"]} if parameters is OMIT else DICT_USES
    return Call(parameters=parameters, use=draw.pick("use", menu))
