#!/usr/bin/env bash
# Joins the shards of a job into reports/latest, and writes reports/latest/summary.md.
# Usage: ci/merge.sh DIR... It needs opdiff on the PATH, but no framework.
set -euo pipefail

out=reports/latest
status=0
opdiff merge "$@" --out "$out" || status=$?
[ -f "$out/results.json" ] || exit 2
: >"$out/summary.md"
for baseline in $(python3 -c '
import json, sys
for used in json.load(open(sys.argv[1]))["baselines"].values():
    print(used["name"] if used else "")
' "$out/results.json"); do
    # The exit status is that of the merged run, which has been gated already.
    opdiff diff reports/baselines/"$baseline".jsonl* "$out" --markdown >>"$out/summary.md" || true
done
exit "$status"
