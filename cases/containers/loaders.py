"""Loaders in the calling process, judged by the batches of an epoch."""

from opdiff.declare import OMIT, Call, Draw, alone, case, policy, port, symbol

from .datasets import DATA
from .models import code

ROW = 'np.arange(3, dtype="float32") + 4 * at'
ITEMS = {
    "holds arrays and ints": f"({ROW}, at)",
    "holds floats and bools": "(at + 0.1, at == 2)",
    "holds dicts": f'({{"image": {ROW}}}, at)',
}


def _dataset(item: str, length: int = 5) -> object:
    """MindSpore has no base class for a dataset, and takes the list."""
    items = f"[{item} for at in range({length})]"
    return symbol(
        items, torch=f"torch_dataset({items})", paddle=f"paddle_dataset({items})", mindspore=items
    )


DATASETS = {label: _dataset(item) for label, item in ITEMS.items()}
PLAIN = DATASETS["holds arrays and ints"]
_STREAMED = f"({ROW}, at) for at in range(5)"
STREAM = symbol(
    "a stream of five items",
    torch=f"torch_stream({_STREAMED})",
    paddle=f"paddle_stream({_STREAMED})",
    mindspore=f"lambda: ({_STREAMED})",
)
# The batches of one long epoch are as good as independent draws, and much cheaper than epochs.
LONG = _dataset("(at, at)", 2000)
WAYS = {
    "batches in order": {},
    "is given shuffle=True": alone({"dataset": LONG, "batch_size": 4, "shuffle": True}),
    "is given a sampler": alone({"dataset": PLAIN, "batch_size": 2, "sampler": [4, 0, 3]}),
    "is given a batch_sampler": alone({"dataset": PLAIN, "batch_sampler": [[4, 0], [3, 1, 2]]}),
    "is given a collate_fn": alone(
        {
            "dataset": PLAIN,
            "batch_size": 2,
            "shuffle": False,
            "collate_fn": code("lambda items: [$lib_values(sum(at for _, at in items))]"),
        }
    ),
}
EPOCH = """
batches = [batch for batch in loader]
np.array([batch[0].tolist() for batch in batches]) if shuffle else batches
"""


@case(
    DATA + "DataLoader",
    "(dataset, batch_size=1, shuffle=None, sampler=None, batch_sampler=None, collate_fn=None,"
    " drop_last=False)",
    policy=policy.EXACT,
    script="loader = $api(dataset, $given(shuffle), $rest)" + EPOCH,
    # torch shuffles with a generator of the CPU's.
    on_host=lambda call: bool(call.arguments.get("shuffle")),
)
def data_loader(draw: Draw) -> Call:
    if way := draw.pick("the loader", WAYS):
        return Call(**way).judged_by(policy.POOLED) if way.get("shuffle") else Call(**way)
    batch_size = draw.pick("batch_size", [2, OMIT, alone(8), alone(None)])
    return Call(
        dataset=draw.pick("dataset", {**DATASETS, "is iterable": STREAM}),
        batch_size=batch_size,
        shuffle=draw.pick("shuffle", [False, OMIT]),
        drop_last=draw.pick("drop_last", [OMIT, True]) if batch_size else OMIT,
    )


# The table's page batches with an operation of the pipeline. The seed keeps a shuffle steady.
PIPELINE = """mindspore.dataset.config.set_seed(1)
loader = mindspore.dataset.GeneratorDataset(dataset, ["data", "label"], {})
if batch_size is not None and batch_sampler is None:
    loader = loader.batch(batch_size, drop_remainder=drop_last)
loader = loader.create_tuple_iterator(num_epochs=1)"""
port(
    DATA + "DataLoader",
    "mindspore.dataset.GeneratorDataset",
    call=PIPELINE.format("$given(shuffle, sampler, batch_sampler, collate_fn)") + EPOCH,
)

LOADER = symbol("the loader", torch="torch.utils.data.DataLoader", paddle="paddle.io.DataLoader")


@case(
    DATA + "get_worker_info",
    "(loader)",
    script="""
    class Asking($lib_dataset):
        def __getitem__(self, index):
            return int($api() is None)

    [int(batch) for batch in loader(Asking([0, 1]))] if loader else $api()
    """,
)
def get_worker_info(draw: Draw) -> Call:
    return Call(loader=draw.pick("loader", {"is not used": None, "has no workers": LOADER}))
