"""The embedding table."""

import numpy as np

from opdiff.declare import OMIT, Call, Draw, Tensor, Weights, case, edge, invalid, port

API = "torch.nn.Embedding"


def indices(draw: Draw, rows: int) -> Tensor:
    dtype = draw.dtype("input", ("int64", "int32"))
    shapes = {"is 2-d": (3, 5), "is 1-d": (8,), "is 3-d": (2, 3, 4), "is 0-d": edge(())}
    shape = draw.pick("input.shape", {**shapes, "is empty": edge((0, 3))}, "shape")
    data = draw.integers("input", shape, rows)
    menu = {
        "is in range": data,
        "leaves the last rows unused": data // 2,
        "has negative entries": invalid(data - rows),
        "is out of range": invalid(data + 1),
    }
    data = draw.pick("input.values", menu, "data") if data.size else data
    return Tensor(np.asarray(data, dtype), dtype)


@case(
    API,
    "(num_embeddings, embedding_dim, padding_idx=None, max_norm=None, norm_type=2.0, "
    "scale_grad_by_freq=False, _freeze=False)(input)",
    weights=True,
    synonyms={"num_embeddings": "vocab_size", "embedding_dim": "embedding_size"},
    constants={"_weight": "The generated weights take its place."},
)
def embedding(draw: Draw) -> Call:
    rows = draw.pick("num_embeddings", [6, 4])
    paddings = {"is left out": OMIT, "is 0": 0, "is 2": 2, "is -1": -1}
    max_norm = draw.pick("max_norm", [OMIT, 0.7, 1000.0])
    return Call(
        num_embeddings=rows,
        embedding_dim=draw.pick("embedding_dim", [4, 1, 131]),
        padding_idx=draw.pick("padding_idx", {**paddings, "is out of range": invalid(rows)}),
        max_norm=max_norm,
        norm_type=OMIT if max_norm is OMIT else draw.pick("norm_type", [OMIT, 1.0, 3.0]),
        scale_grad_by_freq=draw.flag("scale_grad_by_freq"),
        _freeze=draw.flag("_freeze"),
        input=indices(draw, rows),
    )


port(API, "mindspore.nn.Embedding", weights=Weights({"weight": "embedding_table"}))
