"""Other releases. The tests marked `releases` install them, and belong to the nightly job."""

import contextlib
import json
import zipfile

import pytest
from helpers import apis, command, opdiff, pairs_in

from opdiff.catalogue.model import Port
from opdiff.errors import OpdiffError
from opdiff.programs.program import Program
from opdiff.run.releases.environments import Environments, default_cache
from opdiff.run.releases.specs import Release, parse_spec
from opdiff.workers.probe import probe
from opdiff.workers.worker import Worker


def a_wheel(folder, source, name="torch-9.0-py3-none-any.whl"):
    """Not a framework: only something for uv to install."""
    info = "-".join(name.split("-")[:2]) + ".dist-info"
    with zipfile.ZipFile(folder / name, "w") as wheel:
        wheel.writestr("built.py", source)
        wheel.writestr(f"{info}/METADATA", "Metadata-Version: 2.1\nName: torch\nVersion: 9.0\n")
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        wheel.writestr(f"{info}/RECORD", "")
    return str(folder / name)


def test_an_old_release_gets_what_it_needs():
    assert "setuptools" in parse_spec("paddlepaddle==2.6.2").requirements
    assert parse_spec("paddle==2.6.2") == parse_spec("PaddlePaddle == 2.6.2")
    assert "numpy<2" in parse_spec("mindspore==2.7.0").requirements
    early = parse_spec("mindspore==2.0.0")
    assert (early.python, "pillow<10" in early.requirements) == ("3.9", True)


def test_a_wheel_names_its_target_and_python(tmp_path):
    nightly = parse_spec(
        a_wheel(tmp_path, "", "paddlepaddle_gpu-0.0.0-cp310-cp310-linux_x86_64.whl")
    )
    assert (nightly.target, nightly.python) == ("paddle", "3.10")


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("paddlepaddle", "neither a release"),
        ("paddlepaddle>=2", "neither a release"),
        ("paddlepaddle==2.*", "neither a release"),
        ("--index-url=x", "neither a release"),
        ("jax==0.4.0", "the package must be one of"),
        ("nowhere.whl", "no wheel at"),
    ],
)
def test_a_bad_spec_is_named(spec, message):
    with pytest.raises(OpdiffError, match=message):
        parse_spec(spec)


def test_an_environment_is_kept_until_the_wheel_changes(tmp_path, monkeypatch):
    monkeypatch.setattr(Release, "_companions", lambda self: [])
    monkeypatch.setenv("UV_CACHE_DIR", str(tmp_path / "uv"))
    environments = Environments(tmp_path / "cache")
    first = environments.python_for(parse_spec(a_wheel(tmp_path, "print('monday')")))
    (first.parent / "mark").touch()
    assert environments.python_for(parse_spec(str(next(tmp_path.glob("*.whl"))))) == first
    assert (first.parent / "mark").exists()
    second = environments.python_for(parse_spec(a_wheel(tmp_path, "print('tuesday')")))
    assert command(second, "-c", "import built", cwd=tmp_path).stdout == "tuesday\n"


def test_a_release_that_cannot_be_installed_is_reported_and_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("UV_OFFLINE", "1")
    (tmp_path / "torch-9.0-py3-none-any.whl").write_text("<b>not a wheel")
    done = opdiff("matrix", "torch-9.0-py3-none-any.whl", "--cache=cache", "--out=.", cwd=tmp_path)
    assert done.returncode == 2
    assert "opdiff: torch-9.0 was not run: " in done.stderr
    assert "torch-9.0 was not run" in (tmp_path / "index.html").read_text()
    assert not [path for path in (tmp_path / "cache").iterdir() if path.is_dir()]


def test_a_port_changes_only_what_an_earlier_version_needs():
    earlier = {"3.3": Port(call="b", renames={"x": "y"}), "3.0": Port(call="c")}
    port = Port(call="a", fix="f", earlier=earlier)
    calls = [port.of_version(v).call for v in ("2.6.2", "3.0.0", "3.3.0rc1", "3.10.0", "0.0.0")]
    assert calls == ["c", "b", "a", "a", "a"]
    assert (port.of_version("2.6.2").fix, port.of_version("2.6.2").renames) == ("f", {"x": "y"})


@pytest.mark.releases
def test_matrix_and_diff_show_what_paddle_fixed(tmp_path):
    specs = ("paddlepaddle==3.3.1", "paddlepaddle==0.0.99", "paddlepaddle==2.6.2")
    done = opdiff("matrix", *specs, *apis("round", "cumsum", "divide"), "--out=.", cwd=tmp_path)
    assert done.returncode == 2
    assert "2 of 3 releases ran" in done.stdout
    done = opdiff("diff", "paddlepaddle-2.6.2", "paddlepaddle-3.3.1", "--json", cwd=tmp_path)
    fixed = {(item["torch_api"], item["kind"]) for item in json.loads(done.stdout)["fixed"]}
    assert fixed >= {("torch.round", "value"), ("torch.cumsum", "dtype"), ("torch.divide", "value")}

    findings = pairs_in(tmp_path / "paddlepaddle-2.6.2")["paddle.divide"]["findings"]
    crash = next(finding for finding in findings if finding["kind"] == "crash")
    assert "2.6.2" in crash["versions"]
    assert not any(finding["new"] for finding in findings)


@pytest.mark.releases
def test_a_worker_runs_under_python_39_and_numpy_1(tmp_path):
    python = Environments(default_cache()).python_for(parse_spec("mindspore==2.0.0"))
    found = probe("mindspore", str(python))
    assert (found.python[:4], found.numpy[:2]) == ("3.9.", "1.")
    assert "No module" in command(python, "-c", "import opdiff", cwd=tmp_path).stderr

    done = opdiff("matrix", "mindspore==2.0.0", *apis("sum"), "--out=.", cwd=tmp_path)
    assert done.returncode == 1, done.stdout + done.stderr
    pair = pairs_in(tmp_path / "mindspore-2.0.0")["mindspore.ops.sum"]
    assert pair["gradients_compared"] > 10
    assert "int32, not int64" in {finding["summary"] for finding in pair["findings"]}


@pytest.mark.releases
def test_a_worker_runs_under_numpy_2(tmp_path, monkeypatch):
    companions = {"paddle": ["numpy>=2", "setuptools"], "mindspore": ["numpy>=2"]}
    monkeypatch.setattr(Release, "_companions", lambda self: companions[self.target])
    for spec in ("paddlepaddle==3.3.1", "mindspore==2.10.0"):
        release = parse_spec(spec)
        python = str(Environments(default_cache()).python_for(release))
        assert probe(release.target, python).numpy.startswith("2.")
        assert "No module" in command(python, "-c", "import opdiff", cwd=tmp_path).stderr
        with contextlib.closing(Worker(release.target, python)) as worker:
            setup = f"x = {worker.dialect.tensor.format('np.eye(2, 3)')}"
            body = f"result = {worker.dialect.permute.format('x', '1, 0')}"
            assert worker.run(Program({}, setup, body)).output.data.shape == (3, 2)
        options = [f"--target={release.target}", f"--python={release.target}={python}"]
        done = opdiff("run", *options, *apis("t"), "--device=cpu", "--out=.", cwd=tmp_path)
        assert done.returncode == 0, done.stdout + done.stderr
