"""Where a tensor lives, as far as the answer is the same on every machine."""

from opdiff.declare import OMIT, Call, Draw, case, exclude, invalid, policy, recipe

from .common import any_tensor, moved_tensor

# A script, since on an accelerator the result is rightly no view of the input.
case("torch.Tensor.cpu", "(input)", policy=policy.EXACT, script="input.cpu()")(moved_tensor)
case(("torch.get_device", "torch.Tensor.get_device"), "(input)", script="x = input.cpu()\n$api(x)")(
    any_tensor
)
case("torch.Tensor.is_cuda", "(input)", script="input.cpu().is_cuda")(any_tensor)
recipe("torch.Tensor.is_cuda", "paddle", "input.cpu().place.is_gpu_place()")
case("torch.Tensor.is_pinned", "(input)")(any_tensor)
recipe("torch.Tensor.is_pinned", "paddle", "input.place.is_cuda_pinned_place()")
case("torch.get_default_device", "()", script="$api().type == $lib.ones([1]).device.type")(
    lambda draw: Call()
)

PARSED = "device = $api(name) if index is None else $api(name, index)\ndevice.type, device.index"


@case("torch.device", "(name, index=None)", script=PARSED)
def device(draw: Draw) -> Call:
    name = draw.pick("name", ["cpu", "cuda", "cuda:1", "cpu:0", invalid("abacus")])
    return Call(name=name, index=OMIT if ":" in name else draw.pick("index", [OMIT, 0, 1]))


exclude("torch.device", "The table advises a string, which has no fields to compare.", "")

exclude("torch.Tensor.device", "It returns a handle on the device, of the framework's own class.")
exclude("torch.get_device_module", "It returns the Python module of the machine's accelerator.")
exclude("torch.set_default_device", "It sets the device, which a run chooses for all its calls.")
exclude(
    ("torch.Tensor.cuda", "torch.Tensor.pin_memory"),
    "torch needs a CUDA device for it, and the reference runs without one.",
)
exclude("torch.is_pinned", "torch has no such function, only the method Tensor.is_pinned.")
exclude(
    "torch.Tensor.get_device",
    "It gives the number of a GPU, which a tensor on any other device does not have.",
    "paddle.Tensor.place.gpu_device_id",
)
