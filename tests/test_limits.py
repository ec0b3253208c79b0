"""Small files that unpack or parse to gigabytes get a true answer in little memory."""

import gzip
import shutil
import sys
import zipfile

import pytest
from helpers import ROOT, command


def capped(*arguments, cwd):
    python = ["env", "OPENBLAS_NUM_THREADS=1", sys.executable]
    return command("prlimit", f"--as={600 << 20}", *python, "-m", "opdiff", *arguments, cwd=cwd)


def assert_refused(done, cause):
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1), done.stderr
    assert cause in done.stderr


@pytest.mark.parametrize(
    ("megabytes", "cause"), [(60, "more than 500,000 lines"), (250, "more than 64 MB")]
)
def test_a_baseline_of_line_ends(tmp_path, megabytes, cause):
    path = tmp_path / "paddle-9-cpu-x86_64-torch-2.jsonl.gz"
    path.write_bytes(gzip.compress(b"\n" * (1 << 20)) * megabytes)
    assert_refused(capped("explain", "torch.sin", "--baselines=.", cwd=tmp_path), cause)


@pytest.mark.parametrize(
    ("packing", "text", "stated_size", "cause"),
    [
        (zipfile.ZIP_DEFLATED, b" " * (17 << 20), 0, "more than 16 MB"),
        (zipfile.ZIP_BZIP2, b" " * (1 << 20), 100, "neither deflate nor LZMA"),
        (zipfile.ZIP_LZMA, b" " * (17 << 20), 100, "not a whole file"),
        (
            zipfile.ZIP_DEFLATED,
            b'{"format":1,"pairs":[' + b"[[]]," * 3_300_000 + b"0]}",
            0,
            "pairs",
        ),
    ],
    ids=["large", "bzip2", "false size", "many lists"],
)
def test_details_that_unpack_to_too_much(tmp_path, packing, text, stated_size, cause):
    (details,) = (ROOT / "tests/stored/format-1").glob("*.zip")
    shutil.copytree(details.parent, tmp_path, dirs_exist_ok=True)
    with zipfile.ZipFile(details) as archive:
        (name,) = [name for name in archive.namelist() if b"torch.fmod" in archive.read(name)]
    with zipfile.ZipFile(tmp_path / details.name, "w", packing) as archive:
        archive.writestr(name, text)
        archive.getinfo(name).file_size = stated_size or len(text)
    done = capped("explain", "torch.fmod", "--target=paddle", "--baselines=.", cwd=tmp_path)
    assert_refused(done, cause)


def test_a_python_file_of_data_is_named_and_the_rest_is_scanned(tmp_path):
    (tmp_path / "data.py").write_text(f"import torch\nx = [{'1,' * 2_400_000}]")
    (tmp_path / "model.py").write_text("import torch; torch.fmod(a, b)")
    done = capped("scan", ".", "--target=paddle", cwd=tmp_path)
    assert done.returncode == 1, done.stderr
    assert "data.py: it has more than 750,000 words and signs" in done.stdout
