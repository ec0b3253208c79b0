"""Datasets, and the collation of their items."""

from typing import Any

from opdiff.declare import Array, Call, Draw, case, edge, helper, invalid, policy, port

from ..tensors.autograd import WIDE
from .models import code, codes

DATA = "torch.utils.data."

for lib, namespace in {"torch": "torch.utils.data", "paddle": "paddle.io"}.items():
    helper(f"""
    class {lib}_dataset({namespace}.Dataset):
        def __init__(self, items):
            self.items = list(items)

        def __getitem__(self, index):
            return self.items[index]

        def __len__(self):
            return len(self.items)
    """)
    helper(f"""
    class {lib}_stream({namespace}.IterableDataset):
        def __init__(self, items):
            self.items = list(items)

        def __iter__(self):
            return iter(self.items)

        def __len__(self):
            return len(self.items)
    """)

READ = "lambda dataset: {}"
LOOPED = {"loops over it": "[item for item in dataset]", "makes a list of it": "list(dataset)"}
INDEXED = {
    "takes each index": "[dataset[at] for at in range(len(dataset))]",
    "takes an index from the end": "dataset[-2]",
    **LOOPED,
}
ADDED = {"adds it to itself": "[item for item in dataset + dataset]"}
MAP_READS = {
    **codes(INDEXED, READ),
    "takes an index out of range": invalid(code(READ.format("dataset[99]"))),
}
ITEMS = {"are numbers": [7, 3, 5], "are pairs": [(1.5, "a"), (2.5, "b")]}
BASE_READS, STREAM_READS = codes({**INDEXED, **ADDED}, READ), codes({**LOOPED, **ADDED}, READ)


@case(
    DATA + "Dataset",
    "(items, read)",
    script="""
    class Items($api):
        def __getitem__(self, index):
            return items[index]

        def __len__(self):
            return len(items)

    read(Items())
    """,
)
def dataset(draw: Draw) -> Call:
    return Call(items=draw.pick("items", ITEMS), read=draw.pick("read", BASE_READS))


@case(
    (DATA + "IterableDataset", DATA + "dataset.IterableDataset"),
    "(items, read)",
    script="""
    class Items($api):
        def __iter__(self):
            return iter(items)

    read(Items())
    """,
)
def iterable_dataset(draw: Draw) -> Call:
    return Call(items=draw.pick("items", ITEMS), read=draw.pick("read", STREAM_READS))


def parts(kind: str) -> dict[str, Any]:
    lists = {
        "are two": "[7, 3, 5], [4, 9]",
        "are one": "[7, 3, 5]",
        "include an empty one": "[7, 3], [], [4, 9]",
    }
    return codes(lists, f"[$lib_{kind}(items) for items in [{{}}]]")


STREAMS, DATASETS = parts("stream"), parts("dataset")
CHAIN_READS = codes({**LOOPED, "takes its length": "len(dataset)"}, READ)


@case(
    (DATA + "ChainDataset", DATA + "dataset.ChainDataset"),
    "(datasets, read)",
    script="read($api(datasets))",
)
def chain_dataset(draw: Draw) -> Call:
    return Call(datasets=draw.pick("datasets", STREAMS), read=draw.pick("read", CHAIN_READS))


@case(DATA + "ConcatDataset", "(datasets, read)", script="read($api(datasets))")
def concat_dataset(draw: Draw) -> Call:
    datasets = draw.pick("datasets", {**DATASETS, "are none": invalid([])})
    return Call(datasets=datasets, read=draw.pick("read", MAP_READS))


SUBSET_READS = {**MAP_READS, **codes({"takes a list of indices": "dataset[[1, 0]]"}, READ)}
INDICES = codes(
    {
        "are a list": "[4, 0, 2]",
        "repeat": "[1, 1, 3]",
        "are negative": "[-1, -4]",
        "are a range": "range(1, 4)",
        "are an array": "np.array([4, 0, 2])",
    }
)


@case(DATA + "Subset", "(indices, read)", script="read($api(np.arange(5) * 7 + 3, indices))")
def subset(draw: Draw) -> Call:
    return Call(indices=draw.pick("indices", INDICES), read=draw.pick("read", SUBSET_READS))


TENSOR_READS = {**MAP_READS, **codes({"takes a slice": "dataset[1:3]"}, READ)}


@case(DATA + "TensorDataset", "(tensors, read)", policy=policy.EXACT, script="read($api(*tensors))")
def tensor_dataset(draw: Draw) -> Call:
    data = draw.plain("data", "float32", (4, 3))
    tensors = {
        "are data and labels": [data, draw.plain("labels", "int64", (4,))],
        "are one": [data],
        "differ in length": invalid([data, draw.plain("labels", "int64", (5,))]),
    }
    return Call(tensors=draw.pick("tensors", tensors), read=draw.pick("read", TENSOR_READS))


port(DATA + "TensorDataset", "paddle.io.TensorDataset", call="read($api(tensors))")

COLLATE = tuple(
    DATA + f"{module}default_collate" for module in ("", "dataloader.", "_utils.collate.")
)


@case(COLLATE, "(batch)", policy=policy.EXACT, forms=False)
def default_collate(draw: Draw) -> Call:
    def item(at: int) -> dict[str, Any]:
        x = draw.plain(f"item{at}", "float32", (2, 3))
        label = draw.plain(f"label{at}", "int64", ())
        return {
            "holds tensors": x,
            "holds 0-d tensors": label,
            "holds tuples of tensors": (x, label),
            "holds dicts of tensors": {"image": x, "label": label},
            "holds arrays": Array(x.data),
            "holds ints": 3 * at + 1,
            "holds floats": at + 0.1,
            "holds bools": at == 1,
            "holds strings": "abc"[at],
            "holds lists of numbers": [at, at + 5],
            "holds tensors of two dtypes": draw.plain(f"item{at}", WIDE[at % 2], (2, 3)),
            "holds tensors of different lengths": draw.plain(f"item{at}", "float32", (at + 1,)),
            "holds lists of different lengths": [1] * (at + 1),
        }

    menu: dict[str, Any] = {label: label for label in item(0)}
    menu |= {label: invalid(label) for label in menu if "different" in label}
    menu |= {label: edge(label) for label in menu if "two dtypes" in label}
    kind = draw.pick("batch", menu)
    return Call(batch=[item(at)[kind] for at in range(draw.pick("batch.length", [3, 1], "shape"))])
