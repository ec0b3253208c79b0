#!/usr/bin/env bash
# The nightly job on Ascend cards. It includes compiled mode, unless COMPILED is set and empty.
#   ci/nightly-ascend.sh --target mindspore --python mindspore=/opt/mindspore/bin/python
set -eo pipefail

if [ -z "${ASCEND_HOME_PATH:-}" ]; then
    for script in /usr/local/Ascend/{cann,ascend-toolkit}/set_env.sh; do
        if [ -f "$script" ]; then
            # shellcheck source=/dev/null
            . "$script"
            break
        fi
    done
fi
npu-smi info || {
    echo "opdiff: npu-smi finds no card here" >&2
    exit 2
}
# Compiled mode is for MindSpore and Paddle.
case " $* " in *" --target torch "* | *" --target=torch "*) COMPILED="" ;; esac
COMPILED=${COMPILED-1} exec "$(dirname "$0")/nightly.sh" ascend "$@"
