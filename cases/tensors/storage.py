"""Saving and loading, judged by what comes back."""

from opdiff.declare import Call, Draw, case, policy

ROUND_TRIP = """
with tempfile.TemporaryDirectory() as folder:
    file = io.BytesIO() if in_memory else folder + "/saved"
    $lib.save(obj, file)
    if in_memory:
        file.seek(0)
    result = $lib.load(file)
result
"""


@case(("torch.save", "torch.load"), "(obj, in_memory)", policy=policy.EXACT, script=ROUND_TRIP)
def round_trip(draw: Draw) -> Call:
    x = draw.moved("tensor")
    bias = draw.plain("bias", "float32", (2,))
    objects = {
        "is a tensor": x,
        "is a dict of tensors": {"weight": x, "bias": bias},
        "is a list of tensors": [x, bias],
        "is a checkpoint with numbers": {"model": {"weight": x}, "epoch": 3, "note": "best"},
    }
    in_memory = draw.pick("file", {"is a path": False, "is a buffer": True})
    return Call(obj=draw.pick("obj", objects), in_memory=in_memory)
