#!/usr/bin/env bash
# One shard of the pull-request job: lint, the harness's tests and the suite against the baselines.
# Usage: ci/pull-request.sh [I/N]. The results go to reports/latest.
set -euo pipefail
cd "$(dirname "$0")/.."

make lint
make test ARGS="--opdiff-shard=${1:-1/1}"
