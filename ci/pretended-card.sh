#!/usr/bin/env bash
# Checks torch on a pretended Ascend card. Fails on a finding, or on over one start for 20 pairs.
# Usage: [NPU_IMPORT=SECONDS] ci/pretended-card.sh [OPTION]... The options go to `opdiff run`.
set -euo pipefail
cd "$(dirname "$0")/.."

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
printf '#!/bin/sh\nPYTHONPATH="%s/tests/planted_npu" exec "%s/.venv/bin/python" "$@"\n' \
    "$PWD" "$PWD" >"$folder/python"
chmod +x "$folder/python"
# Its status is 1, since the card lacks kernels that the CPU has.
NPU_STARTS=$folder/starts .venv/bin/opdiff run --target torch --python "torch=$folder/python" \
    --device ascend --out reports/pretended "$@" || [ $? = 1 ]
.venv/bin/python - "$(wc -l <"$folder/starts")" <<'END'
import json, sys

pairs = json.load(open("reports/pretended/results.json"))["pairs"]
starts, findings = int(sys.argv[1]), sum(len(pair["findings"]) for pair in pairs)
print(f"{len(pairs)} pairs, {starts} starts, {findings} findings")
sys.exit(findings > 0 or starts * 20 > len(pairs))
END
