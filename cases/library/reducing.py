"""Reductions, sorting and distributions."""

from opdiff.declare import port

from .common import MINDSPORE, PADDLE, methods

for package in (PADDLE, MINDSPORE):
    methods(package, "cumsum max mean median nanmean nanmedian sort std sum topk")
methods(PADDLE, "amax amin logcumsumexp min nanquantile nansum quantile unique unique_consecutive")
methods(MINDSPORE, "aminmax any argmax argmin cumprod var")
port("torch.functional.unique_consecutive", f"{PADDLE}.unique_consecutive")

DISTRIBUTIONS = """
bernoulli.Bernoulli categorical.Categorical chi2.Chi2 exp_family.ExponentialFamily gamma.Gamma
geometric.Geometric kl.kl_divergence log_normal.LogNormal multivariate_normal.MultivariateNormal
normal.Normal transforms.AbsTransform transforms.AffineTransform transforms.IndependentTransform
uniform.Uniform
"""
for path in DISTRIBUTIONS.split():
    port(f"torch.distributions.{path}", f"{PADDLE}.distributions.{path.partition('.')[2]}")

port(
    "torch.nn.init._calculate_fan_in_and_fan_out", f"{PADDLE}.nn.init.calculate_fan_in_and_fan_out"
)
# The entries take torch's layout, and the case stores a Linear layer's weight as Paddle does.
for name in ("kaiming_normal_", "kaiming_uniform_"):
    port(
        f"torch.nn.init.{name}",
        f"{PADDLE}.nn.init.{name}",
        call="""
        tensor = weight.T if of_linear else weight[start:] if start else weight
        returned = $api(tensor, $given(a, mode, nonlinearity))
        (returned if use_returned else weight[start:]).flatten()
        """,
    )
