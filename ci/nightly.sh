#!/usr/bin/env bash
# Installs what the options need, and runs `opdiff night` on one device.
# Usage: ci/nightly.sh DEVICE [OPTION]... The options go to `opdiff night`.
#   BUILD     a wheel or release to test, in place of the installed frameworks
#   NIGHT     the time for the whole night; 5h by default
#   BUDGET    the most of it for exploring, and again for compiled mode; 1h by default
#   COMPILED  set it to run compiled mode too
#   STATE     keeps the runs from night to night; reports/nightly-DEVICE by default
set -euo pipefail
cd "$(dirname "$0")/.."

device=${1:?usage: ci/nightly.sh cpu|cuda|ascend [OPTION]...}
shift

# A framework that has an interpreter or a build of its own is not installed again.
targets="" elsewhere="" option=""
for argument in "$@"; do
    case "$option$argument" in
    --target | --python) option="$argument=" && continue ;;
    --target=*) targets+=" ${argument#--target=}" ;;
    --python=*) argument=${argument#--python=} && elsewhere+=" ${argument%%=*} " ;;
    esac
    option=""
done
if [ -n "${BUILD:-}" ]; then targets=""; else targets=${targets:-mindspore paddle}; fi
frameworks=""
for role in reference $targets; do
    if [[ $elsewhere != *" $role "* ]]; then frameworks+=" ${role/reference/torch}"; fi
done
make setup FRAMEWORKS="${frameworks:-none}"

exec .venv/bin/opdiff night --device "$device" --out "${STATE:-reports/nightly-$device}" \
    --budget "${NIGHT:-5h}" --extra "${BUDGET:-1h}" ${BUILD:+--build "$BUILD"} \
    ${COMPILED:+--compiled} "$@"
