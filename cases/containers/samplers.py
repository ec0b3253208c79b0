"""Samplers and splits. A random one is judged by its epochs, each of which is one row."""

from opdiff.declare import (
    OMIT,
    Array,
    Call,
    Draw,
    alone,
    case,
    edge,
    helper,
    invalid,
    policy,
    port,
    recipe,
)

from .datasets import DATA
from .models import code

A_RANGE = code("range(2, 6)")

# A MindSpore sampler yields nothing by itself: it orders a dataset, here one of the indices.
helper("""
def mindspore_epochs(sampler, length, count):
    dataset = mindspore.dataset.GeneratorDataset(list(range(length)), ["index"], sampler=sampler)
    batches = dataset.batch(1000).create_tuple_iterator(num_epochs=count, output_numpy=True)
    return np.array([[at for (batch,) in batches for at in batch] for _ in range(count)])
""")

EPOCHS = 1000
# Not `list(sampler)`, which also asks for the length.
ROWS = f"np.array([[at for at in sampler] for _ in range({EPOCHS})])"
SAMPLED = f"sampler = $api({{}})\nlen(sampler) if asks_length else {ROWS}"
IN_MINDSPORE = f"""
sampler = $api({{0}})
if asks_length:
    found = mindspore.dataset.GeneratorDataset(list(range({{1}})), ["index"], sampler=sampler)
len(found) if asks_length else mindspore_epochs(sampler, {{1}}, {EPOCHS})
"""
# Some of MindSpore's samplers restart from the global seed in every epoch. 5489 stands for none.
UNSEEDED = "if not is_seeded:\n    mindspore.dataset.config.set_seed(5489)"
SEEDS = {"is not set": False, "is set": alone(True)}
ASKS = {"is iterated": False, "is asked for its length": alone(True)}


@case(
    DATA + "Sampler",
    "(length, asks_length)",
    script="""
    class Reversed($api):
        def __init__(self):
            super().__init__()

        def __iter__(self):
            return reversed(range(length))

        def __len__(self):
            return length

    len(Reversed()) if asks_length else list(Reversed())
    """,
)
def sampler(draw: Draw) -> Call:
    return Call(length=draw.pick("length", [5, 1]), asks_length=draw.pick("the sampler", ASKS))


SOURCES = {"has five items": [7, 3, 5, 9, 4], "has one item": alone([7])}
TWICE = "len(sampler) if asks_length else np.array([list(sampler), list(sampler)])"


@case(
    DATA + "SequentialSampler",
    "(data_source, asks_length)",
    script=f"sampler = $api(data_source)\n{TWICE}",
)
def sequential_sampler(draw: Draw) -> Call:
    source = draw.pick("data_source", SOURCES)
    return Call(data_source=source, asks_length=draw.pick("the sampler", ASKS))


port(
    DATA + "SequentialSampler",
    "mindspore.*",
    call=IN_MINDSPORE.format("", "len(data_source)").replace(str(EPOCHS), "2"),
)


@case(
    DATA + "RandomSampler",
    "(data_source, asks_length, replacement=False, num_samples=None)",
    policy=policy.POOLED,
    script=SAMPLED.format("data_source, $rest"),
    on_host=True,  # torch shuffles with a generator of the CPU's, here and below.
)
def random_sampler(draw: Draw) -> Call:
    counts = {"is left out": OMIT, "is below the length": 3, "is above the length": 8}
    return Call(
        data_source=draw.pick("data_source", SOURCES),
        asks_length=draw.pick("the sampler", ASKS),
        replacement=draw.pick("replacement", [OMIT, True, alone(False)]),
        num_samples=draw.pick("num_samples", counts),
    )


port(DATA + "RandomSampler", "mindspore.*", call=IN_MINDSPORE.format("$rest", "len(data_source)"))


@case(
    DATA + "SubsetRandomSampler",
    "(indices, asks_length, is_seeded)",
    policy=policy.POOLED,
    script=SAMPLED.format("indices"),
)
def subset_random_sampler(draw: Draw) -> Call:
    menu = {"are a list": [7, 0, 3, 4], "repeat": [2, 2, 5], "are a range": A_RANGE}
    return Call(
        indices=draw.pick("indices", menu),
        asks_length=draw.pick("the sampler", ASKS),
        is_seeded=draw.pick("the target's seed", SEEDS),
    )


port(
    DATA + "SubsetRandomSampler", "mindspore.*", call=UNSEEDED + IN_MINDSPORE.format("indices", "9")
)


@case(
    DATA + "WeightedRandomSampler",
    "(weights, num_samples, asks_length, is_seeded, replacement=True)",
    policy=policy.POOLED,
    script=SAMPLED.format("weights, num_samples, $given(replacement)"),
)
def weighted_random_sampler(draw: Draw) -> Call:
    tensor = draw.plain("weights", "float64", (5,))
    weights = {
        "are a list": [0.1, 6.0, 0.4, 2.5, 1.0],
        "include zeros": alone([0, 6, 0, 3, 1]),
        "are an array": alone(Array(tensor.data)),
        "are a tensor": alone(tensor),
    }
    replacement = draw.pick("replacement", [OMIT, False, alone(True)])
    counts = {"is below the length": 3, "is above the length": invalid(8) if not replacement else 8}
    return Call(
        weights=draw.pick("weights", weights),
        num_samples=draw.pick("num_samples", counts),
        asks_length=draw.pick("the sampler", ASKS),
        is_seeded=draw.pick("the target's seed", SEEDS),
        replacement=replacement,
    )


port(
    DATA + "WeightedRandomSampler",
    "mindspore.*",
    call=UNSEEDED + IN_MINDSPORE.format("weights, num_samples, $rest", "len(weights)"),
)


# By keyword, as the tables' converter writes it: Paddle's first parameter is a dataset.
@case(
    DATA + "BatchSampler",
    "(sampler, batch_size, drop_last)",
    script="""
    batches = $api(sampler=sampler, batch_size=batch_size, drop_last=drop_last)
    list(batches), len(batches)
    """,
)
def batch_sampler(draw: Draw) -> Call:
    return Call(
        sampler=draw.pick("sampler", {"has five indices": [7, 3, 5, 9, 4], "is empty": edge([])}),
        batch_size=draw.pick("batch_size", [2, 1, 5, 8, invalid(0)]),
        drop_last=draw.pick("drop_last", [False, True]),
    )


DISTRIBUTED = (DATA + "DistributedSampler", DATA + "distributed.DistributedSampler")
SHARDED = f"""
{{}}
np.array([indices(epoch) for epoch in range({2 * EPOCHS} if shuffle else 2)])
"""
SHARD = """sampler = $api({})
def indices(epoch):
    sampler.set_epoch(epoch)
    return {}"""
OWN_SHARD = """everything = paddle.io.DistributedBatchSampler(dataset, 1, 1, 0, shuffle)
def indices(epoch):
    everything.set_epoch(epoch)
    order = [at for (at,) in everything]
    share = len(order) // num_replicas if drop_last else math.ceil(len(order) / num_replicas)
    return (order * num_replicas)[rank : share * num_replicas : num_replicas]"""


@case(
    DISTRIBUTED,
    "(dataset, num_replicas, rank, shuffle=True, drop_last=False)",
    policy=policy.EXACT,
    script=SHARDED.format(
        SHARD.format("dataset, num_replicas, rank, $given(shuffle, drop_last)", "list(sampler)")
    ),
    on_host=True,
)
def distributed_sampler(draw: Draw) -> Call:
    lengths = {"divides evenly": 12, "does not divide evenly": 7, "is shorter than the replicas": 2}
    length = draw.pick("dataset", lengths)
    call = Call(
        dataset=list(range(length)),
        shuffle=draw.pick("shuffle", [False, OMIT, alone(True)]),
        # Dropping the tail of so short a dataset would leave nothing.
        drop_last=draw.pick("drop_last", [OMIT, True, alone(False)]) if length > 2 else OMIT,
    )
    if call.arguments.get("shuffle", True):
        # Many epochs are slow, so one rank stands for all.
        return Call(**call.arguments, num_replicas=3, rank=2).judged_by(policy.POOLED)
    count = draw.pick("num_replicas", [3, 4])
    rank = draw.pick("rank", {"is the last": count - 1, "is 0": 0, "is too high": invalid(count)})
    return Call(**call.arguments, num_replicas=count, rank=rank)


# The tables ask for batches of one, and for torch's default of `shuffle`.
port(
    DISTRIBUTED[0],
    "paddle.io.*",
    call=SHARDED.format(
        SHARD.format("dataset, 1, num_replicas, rank, shuffle, $rest", "[at for (at,) in sampler]")
    ),
)
recipe(DISTRIBUTED[1], "paddle", SHARDED.format(OWN_SHARD))
port(
    DISTRIBUTED[1],
    "mindspore.dataset.DistributedSampler",
    call=f"""
    sampler = $api(num_replicas, rank, $given(shuffle, drop_last))
    mindspore_epochs(sampler, len(dataset), {2 * EPOCHS} if shuffle else 2)
    """,
)

SPLIT = f"""
splits = [$api(list(range(10, 17)), lengths) for _ in range({EPOCHS})]
items = [[part[at] for part in parts for at in range(len(part))] for parts in splits]
[len(part) for part in splits[0]], np.array(items)
"""


@case(DATA + "random_split", "(lengths)", policy=policy.POOLED, script=SPLIT, on_host=True)
def random_split(draw: Draw) -> Call:
    lengths = {
        "are counts": [5, 2],
        "include 0": [4, 0, 3],
        "are fractions": [0.8, 0.2],
        "are fractions that leave a remainder": [0.25, 0.25, 0.25, 0.25],
        "do not add up": invalid([3, 3]),
    }
    return Call(lengths=draw.pick("lengths", lengths))


recipe(DATA + "random_split", "paddle", SPLIT.replace("$api", "paddle.io.random_split"))
