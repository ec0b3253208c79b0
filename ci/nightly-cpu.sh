#!/usr/bin/env bash
# The nightly job on the CPU: ci/nightly.sh, then the checks that install other releases.
# Usage: ci/nightly-cpu.sh [OPTION]...
set -euo pipefail
cd "$(dirname "$0")/.."

worst=0
step() {
    local status=0
    "$@" || status=$?
    if [ "$status" -gt "$worst" ]; then worst=$status; fi
}

# The other checks take up to an hour.
NIGHT=${NIGHT:-4h} step ci/nightly.sh cpu "$@"
# The earlier releases do not change, but the cases do. A fortnight checks all of their baselines.
night=$(($(date -u +%s) / 86400 % 14 + 1))
step .venv/bin/opdiff matrix mindspore==2.7.0 paddlepaddle==2.6.2 paddlepaddle==3.0.0 \
    --device cpu --shard "$night/14" --out "${STATE:-reports/nightly-cpu}/releases" "$@"
step make test-releases
exit "$worst"
