"""What torch needs on the CPU is put there, where another device is its default."""

import runpy
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from opdiff.catalogue.model import Host
from opdiff.inputs.values import Array, Call
from opdiff.programs.dialects import DIALECTS
from opdiff.programs.side import Side
from opdiff.programs.spellings import verbatim
from opdiff.workers.worker import Worker

CHECK = runpy.run_path(str(Path(__file__).parents[1] / "ci" / "check_placement.py"))
CASES = CHECK["cases"](["torch.*"])


@pytest.fixture(scope="module")
def worker():
    with closing(Worker("torch", sys.executable)) as started:
        yield started


def text_of(api, call, framework="torch"):
    program = Side(DIALECTS[framework], api, verbatim(CASES[api], api, framework)).program(call)
    return f"{program.setup}\n{program.body}"


@pytest.mark.parametrize(
    ("api", "error"),
    [
        ("torch.Tensor.tensor_split", "to be on cpu"),
        ("torch.Tensor.numpy", "to numpy"),
        ("torch.Tensor.__array__", "to numpy"),
        ("torch.utils.data.DataLoader", "generator"),
        ("torch.utils.data.random_split", "generator"),
    ],
)
def test_a_case_fails_on_another_device_only_without_its_placement(worker, api, error):
    assert not CHECK["errors_of"](api, CASES[api], worker)
    assert error in " ".join(CHECK["errors_of"](api, replace(CASES[api], host=Host()), worker))


def test_an_array_is_converted_on_the_cpu_only_where_its_memory_is_to_be_shared():
    data = Array(np.ones(3, "float32"))
    assert "cpu" not in text_of("torch.asarray", Call(obj=data))
    assert "cpu" in text_of("torch.asarray", Call(obj=data, copy=False))
    assert "cpu" in text_of("torch.as_tensor", Call(data=data).then_overwrite("data"))


@pytest.mark.parametrize("framework", ["mindspore", "paddle"])
def test_the_other_frameworks_get_no_placement(framework):
    assert "cpu" not in text_of("torch.utils.data.random_split", Call(lengths=[5, 2]), framework)
