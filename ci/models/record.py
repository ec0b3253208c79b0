"""Writes cases/model-calls.jsonl.gz and cases/api-usage.csv anew, from real architectures.

It needs `pip install -r ci/models/requirements.txt`, and downloads nothing. With `--held-out FILE`
it records ten other architectures there, for ci/models/match.py.
"""

import argparse
import gzip
import json
import os
from pathlib import Path

os.environ["HF_HUB_OFFLINE"] = "1"

import numpy as np
import torch
from architectures import HELD_OUT, RECORDED, exercise
from recorder import Recorder

from opdiff.catalogue.tables import CASES_FOLDER


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--held-out", type=Path)
    held_out = parser.parse_args().held_out
    torch.set_num_threads(1)
    recorder = Recorder()
    for recorder.model, build in (HELD_OUT if held_out else RECORDED).items():
        print(recorder.model, flush=True)
        # Speech models draw their masks with numpy.
        np.random.seed(0)
        torch.manual_seed(0)
        with recorder.mode:
            exercise(*build())
    calls = [
        {"api": call["api"], **call, "models": sorted(recorder.models[form])}
        | ({"made": recorder.made[form]} if held_out else {})
        for form, call in recorder.calls.items()
        if "api" in call
    ]
    calls.sort(key=lambda call: (call["api"], -len(call["models"]), json.dumps(call)))
    lines = "".join(json.dumps(call, separators=(",", ":")) + "\n" for call in calls)
    path = held_out or CASES_FOLDER / "model-calls.jsonl.gz"
    path.write_bytes(gzip.compress(lines.encode(), mtime=0))
    print(f"{path}: {len(calls):,} calls")
    if not held_out:
        counts = sorted((-len(m), api) for api, m in recorder.models.items() if api[:5] == "torch")
        rows = "".join(f"{api},{-count}\n" for count, api in counts)
        (CASES_FOLDER / "api-usage.csv").write_text(f"torch_api,models\n{rows}")


if __name__ == "__main__":
    main()
