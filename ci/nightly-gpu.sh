#!/usr/bin/env bash
# The nightly job on NVIDIA cards. The pinned Paddle has no CUDA, so name the interpreters that do:
#   ci/nightly-gpu.sh --target torch --target paddle --python paddle=/opt/paddle-gpu/bin/python
set -euo pipefail

nvidia-smi || {
    echo "opdiff: nvidia-smi finds no card here" >&2
    exit 2
}
exec "$(dirname "$0")/nightly.sh" cuda "$@"
