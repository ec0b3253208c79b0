"""torch's answers are shared between an API's pairs, within a bound on memory."""

import sys
from contextlib import closing

import numpy as np
import pytest

from opdiff.catalogue.pairs import all_pairs
from opdiff.inputs.values import Call, Tensor
from opdiff.programs.program import Program
from opdiff.search import reference as module
from opdiff.search.space import Space
from opdiff.workers.worker import Worker


@pytest.fixture(scope="module")
def torch():
    with closing(Worker("torch", sys.executable)) as worker:
        yield worker


@pytest.fixture
def reference(torch, monkeypatch):
    monkeypatch.setattr(module, "_ROOM", 1000)
    case = next(pair.case for pair in all_pairs() if pair.torch_api == "torch.neg")
    return module.Reference(Space(case, 0), "torch.neg", torch)


def ask(reference, size):
    call = Call(input=Tensor(np.ones(size, "float32"), "float32"))
    return reference.answer(size, call, lambda call: reference.side.program(call, 0, 0))


def test_answers_beyond_the_room_are_computed_again(reference):
    kept, late = ask(reference, 300), ask(reference, 2)
    assert ask(reference, 300) is kept
    again = ask(reference, 2)
    assert again is not late
    assert again[0].output.data.tolist() == [-1, -1]


def test_float64_runs_take_room_and_forgetting_frees_it(reference):
    ask(reference, 100)[1].result(())
    assert ask(reference, 2) is not ask(reference, 2)
    reference.forget()
    assert ask(reference, 2) is ask(reference, 2)


def test_an_answer_goes_once_its_float64_runs_outgrow_the_room(reference):
    small, large = ask(reference, 2), ask(reference, 200)
    assert ask(reference, 200) is large
    assert large[1].result(()).dtype == "float64"
    assert ask(reference, 200) is not large
    assert ask(reference, 2) is small


def test_a_worker_frees_a_program_with_a_large_result_at_once(torch):
    # The function and the scope refer to each other, as in every gradient's program.
    body = """
import gc, weakref
gc.disable()
def forward(): pass
result = torch.ones(5_000_000)
torch.last_result = weakref.ref(result)
"""
    assert torch.run(Program({}, "", body)).output.nbytes == 20_000_000
    assert torch.run(Program({}, "", "result = torch.last_result() is None")).output.data
