"""Normalisation and losses in the library."""

from opdiff.declare import Weights, port

from ..layers.reparametrisation import COMPUTED, UTILS, held
from .common import MINDSPORE, PADDLE

port("torch.nn.modules.batchnorm._BatchNorm", f"{PADDLE}.nn.BatchNormBase")
for package in (PADDLE, MINDSPORE):
    port("torch.cosine_similarity", f"{package}.nn.functional.cosine_similarity")
port("torch.layer_norm", f"{PADDLE}.nn.functional.layer_norm")
port("torch.group_norm", f"{PADDLE}.nn.functional.group_norm")

# As on torch's side, a first call gives the layer its size before the weights are loaded.
LAZY = """
lazy = $api($rest)
lazy.eval()
lazy(input.astype("float32"))
layer = lazy
layer(input)
"""
for name in (f"Lazy{kind}Norm{n}d" for kind in ("Batch", "Instance") for n in (1, 2, 3)):
    port(f"torch.nn.{name}", f"{PADDLE}.nn.{name}", call=LAZY)

# The layer that they wrap is Paddle's own, whose Linear holds the transpose.
WRAPPED = Weights(
    {r"linear\.(.*(weight_v|weight_orig|original1?)|weight)": r"linear.\1.T"}, COMPUTED
)
for name, arguments in (("weight_norm", "$given(name, dim)"), ("spectral_norm", "$rest")):
    for path in (name, f"parametrizations.{name}"):
        call = held("paddle", f"$api(module, {arguments})")
        port(f"{UTILS}.{path}", f"{PADDLE}.nn.utils.{path}", call=call, weights=WRAPPED)
