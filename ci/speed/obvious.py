"""The obvious way to write the suite: a `@given` test a pair, one process, default settings."""

import atexit
from pathlib import Path

# isort: off
import torch
import mindspore
import paddle

# isort: on
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from sample import ALONG_AN_AXIS, BINARY, PAIRS

TARGETS = {
    "mindspore": (mindspore.ops, mindspore.Tensor, lambda x: x.asnumpy()),
    "paddle": (paddle, paddle.to_tensor, lambda x: x.numpy()),
}
compared = []
atexit.register(lambda: Path("compared").write_text(str(len(compared))))


@pytest.mark.parametrize(("name", "target"), PAIRS)
@given(data=st.data())
def test_pair(name: str, target: str, data: st.DataObject) -> None:
    module, tensor, to_numpy = TARGETS[target]
    shape = data.draw(arrays.array_shapes())
    operands = [data.draw(arrays.arrays("float32", shape)) for _ in range(1 + (name in BINARY))]
    axis = [data.draw(st.integers(0, len(shape) - 1))] if name in ALONG_AN_AXIS else []
    expected = getattr(torch, name)(*map(torch.tensor, operands), *axis).numpy()
    actual = to_numpy(getattr(module, name)(*map(tensor, operands), *axis))
    compared.append(name)
    np.testing.assert_allclose(actual, expected, rtol=1.3e-6, atol=1e-5)
