#!/bin/sh
# Makes .venv and installs opdiff into it, editable, with the pinned frameworks.
# FRAMEWORKS="torch paddle" installs only those, and no tools for development. A target brings torch.
set -eu
cd "$(dirname "$0")/.."

fail() {
    echo "opdiff: $*" >&2
    exit 2
}

suits() {
    "$1" -c 'import sys; sys.exit(not (3, 10) <= sys.version_info[:2] <= (3, 12))' 2>/dev/null
}

unsuitable() {
    found=$("$1" --version 2>&1) || found="not found"
    fail "the pinned frameworks need Python 3.10, 3.11 or 3.12, but $1 is $found. $2"
}

extras=""
for name in ${FRAMEWORKS:-mindspore paddle dev}; do
    case $name in
    torch | mindspore | paddle | dev) extras="${extras:+$extras,}$name" ;;
    none) ;;
    *) fail "FRAMEWORKS takes torch, mindspore, paddle or none, not $name" ;;
    esac
done

if [ -n "${PYTHON:-}" ]; then
    suits "$PYTHON" || unsuitable "$PYTHON" "Name another with PYTHON=..."
fi

if [ -e .venv/bin/pip ]; then
    suits .venv/bin/python || unsuitable .venv/bin/python "Delete .venv and run make again."
else
    if [ -z "${PYTHON:-}" ]; then
        for candidate in python3 python3.12 python3.11 python3.10; do
            if suits "$candidate"; then
                PYTHON=$candidate
                break
            fi
        done
        [ -n "${PYTHON:-}" ] || unsuitable python3 "Install one, or name it: make PYTHON=..."
    fi
    "$PYTHON" -m venv .venv ||
        fail "$PYTHON cannot make a virtual environment. On Debian or Ubuntu, install python3-venv."
fi

if [ -z "${FRAMEWORKS:-}" ]; then
    echo "Installing opdiff and the three frameworks into .venv: about 9 GB and a few minutes."
fi
case "$(uname -m) $extras" in
aarch64*paddle*)
    echo "Paddle 3.3.1 has no build for aarch64, so 3.2.2 is installed. The nearest baseline gates it."
    ;;
esac
# A vendor's image or set_env.sh puts its own packages on the path. pip must not count on those,
# nor install beside them.
unset PYTHONPATH PIP_USER PIP_TARGET PIP_PREFIX
.venv/bin/python -m pip install --constraint ci/pins.txt --editable ".${extras:+[$extras]}"
