import contextlib
import sys

import pytest
from helpers import apis, command, opdiff, pairs_in

from opdiff.catalogue.pairs import select_pairs
from opdiff.programs.compiling import compiled, obstacle
from opdiff.programs.dialects import PADDLE
from opdiff.programs.program import Program
from opdiff.workers.worker import Worker


def test_tensors_become_arguments_and_a_layer_is_built_outside():
    steps = ["layer = Loss(weight)", "layer(input, label=target, mode='weight')"]
    assert compiled(PADDLE, steps, ["weight", "input", "target", "label"]) == [
        "layer = Loss(weight)",
        "def call(input, target):",
        "    return layer(input, label=target, mode='weight')",
        "paddle.jit.to_static(call, full_graph=True)(input, target)",
    ]


def test_only_the_vendors_own_calls_are_compiled():
    def reason(api):
        return obstacle(select_pairs(["paddle"], [api])[0])

    assert reason("torch.sin") == reason("torch.nn.Linear") == ""
    assert "code of opdiff's" in reason("torch.no_grad")
    assert "random" in reason("torch.randn")


@pytest.mark.parametrize("framework", ["mindspore", "paddle"])
def test_a_compiler_can_read_a_program_and_gets_no_stale_graph(framework):
    with contextlib.closing(Worker(framework, sys.executable)) as worker:
        assert worker.check(compiles=True) == ""
        *lines, call = compiled(worker.dialect, ["x * scale"], ["x"])
        body = "\n".join([*lines, f"result = {call}"])
        for scale in (2.0, 3.0):
            setup = f"x, scale = {worker.dialect.tensor.format('np.ones(1)')}, {scale}"
            program = Program({}, setup, body, effort=20, is_compiled=True)
            assert worker.run(program).output.data.tolist() == [scale]


@pytest.mark.slow
def test_a_fault_of_the_compiler_is_told_from_one_of_the_api(tmp_path):
    """Paddle says that under to_static an in-place call does not write to its receiver."""
    options = ["--mode=compiled", "--target=paddle", "--device=cpu", "--jobs=0", "--out=."]
    done = opdiff("run", *options, *apis("Tensor.sqrt_", "Tensor.sqrt", "argmin"), cwd=tmp_path)
    assert done.returncode == 1, done.stdout + done.stderr
    pairs = pairs_in(tmp_path)
    assert "api" in {finding["fault"] for finding in pairs["paddle.argmin"]["findings"]}
    assert pairs["paddle.Tensor.sqrt"]["gradients_compared"] > 10
    finding = next(f for f in pairs["paddle.Tensor.sqrt_"]["findings"] if f["fault"] == "compiler")
    (tmp_path / "script.py").write_text(finding["reproducer"])
    assert "diverges" in command(sys.executable, "script.py", cwd=tmp_path).stdout.splitlines()[-1]
    assert opdiff("accept", ".", cwd=tmp_path).stdout.partition(":")[0].endswith("-compiled.jsonl")
