"""Seeds and generator states. The algorithms differ, so only whether draws repeat is compared."""

from opdiff.declare import Call, Draw, case, edge, policy, port, recipe

SAMPLER = "def sample():\n    return {}.rand((64,)).tolist()\n"
PLAIN = SAMPLER.format("$lib")
# MindSpore's default generator serves `mint`. `ops` has a seed of its own, set by `set_seed`.
MINT = SAMPLER.format("mindspore.mint")


def seeded(draw: Draw) -> Call:
    return Call(seed=draw.pick("seed", [42, 0, 1, 2**31 + 5, 2**40 + 3, edge(2**63 + 1)]))


REPEATS = """
$api(seed)
first, second = sample(), sample()
$api(seed)
again = sample()
$api(seed + 1)
first == again, first == second, first == sample()
"""
case("torch.manual_seed", "(seed)", script=PLAIN + REPEATS)(seeded)
port("torch.manual_seed", "mindspore.manual_seed", call=MINT + REPEATS)

case("torch.initial_seed", "(seed)", policy=policy.EXACT, script="$lib.manual_seed(seed)\n$api()")(
    seeded
)
recipe("torch.initial_seed", "paddle", "paddle.seed(seed).initial_seed()")

RESEEDS = """
{lib}.manual_seed(seed)
fresh = {reseed}
first = sample()
{lib}.manual_seed(fresh)
fresh == seed, first == sample()
"""
case("torch.seed", "(seed)", script=PLAIN + RESEEDS.format(lib="$lib", reseed="$api()"))(seeded)
port("torch.seed", "mindspore.seed", call=MINT + RESEEDS.format(lib="mindspore", reseed="$api()"))
recipe(
    "torch.seed",
    "paddle",
    SAMPLER.format("paddle")
    + RESEEDS.format(lib="paddle", reseed="paddle.seed(random.getrandbits(63)).initial_seed()"),
)

RESTORES = """
{lib}.manual_seed(seed)
sample()
state = {lib}.get_rng_state()
first, second = sample(), sample()
{lib}.set_rng_state(state)
first == sample(), second == sample(), first == second
"""
STATES = ("torch.get_rng_state", "torch.set_rng_state")
# torch's state is that of the CPU's generator alone.
case(STATES, "(seed)", script=PLAIN + RESTORES.format(lib="$lib"), on_host=True)(seeded)
port("torch.get_rng_state", "mindspore.*", call=MINT + RESTORES.format(lib="mindspore"))
