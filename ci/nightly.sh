#!/usr/bin/env bash
# What changed on one device since the last night, and what new inputs find.
# Usage: ci/nightly.sh DEVICE [OPTION]... The options go to every `opdiff run`.
#   BUILD     a wheel or release to test, in place of the installed frameworks
#   BUDGET    for exploring, and again for compiled mode; 1h by default
#   COMPILED  set it to run compiled mode too
#   STATE     keeps the runs from night to night; reports/nightly-DEVICE by default
set -euo pipefail
cd "$(dirname "$0")/.."

device=${1:?usage: ci/nightly.sh cpu|cuda|ascend [OPTION]...}
shift
options=(--device "$device" "$@")
state=${STATE:-reports/nightly-$device}
summary=$state/summary.md
opdiff=.venv/bin/opdiff
seed=$(date -u +%Y%m%d)
worst=0

# Runs into $state/$1, and leaves the exit status in $status.
run() {
    local out=$state/$1
    shift
    status=0
    rm -rf "$out" "$state/matrix"
    if [ -n "${BUILD:-}" ]; then
        "$opdiff" matrix "$BUILD" "${options[@]}" "$@" --out "$state/matrix" || status=$?
        for results in "$state"/matrix/*/results.json; do
            if [ -f "$results" ]; then mv "$(dirname "$results")" "$out"; fi
        done
        rm -rf "$state/matrix"
    else
        "$opdiff" run "${options[@]}" "$@" --out "$out" || status=$?
    fi
    if [ "$status" -gt 1 ]; then
        echo "**This run could not be done. The log says why.**" >>"$summary"
        worst=2
    fi
}

compare() {
    status=0
    "$opdiff" diff "$state/$1" "$state/$2" --markdown >>"$summary" || status=$?
}

gate() {
    if [ "$status" -gt "$worst" ]; then worst=$status; fi
}

make setup
mkdir -p "$state"
# Only a run that came to its end is worth comparing with.
if [ -f "$state/latest/finished" ]; then
    rm -rf "$state/previous"
    mv "$state/latest" "$state/previous"
fi

# The same inputs every night, so that a change is the build's doing.
printf '# Since the last night on %s\n\n' "$device" >"$summary"
since=()
if [ -d "$state/previous" ]; then since=(--since "$state/previous"); fi
run latest --profile full "${since[@]}"
gate
if [ "$status" -gt 1 ]; then exit 2; fi
touch "$state/latest/finished"
if [ -d "$state/previous" ]; then
    compare previous latest
    gate
else
    echo "This is the first night, so there is nothing to compare with." >>"$summary"
fi

# New inputs find old faults nearly every night, so these are reported and fail nothing.
printf '\n# Beyond the plan, with seed %s\n\n' "$seed" >>"$summary"
run explored --profile nightly --seed "$seed" --budget "${BUDGET:-1h}" --since "$state/latest"
if [ "$status" -le 1 ]; then compare latest explored; fi

if [ -n "${COMPILED:-}" ]; then
    printf '\n# Compiled against eager, with seed %s\n\n' "$seed" >>"$summary"
    run compiled --mode compiled --seed "$seed" --budget "${BUDGET:-1h}" --since "$state/latest"
    if [ "$status" -le 1 ]; then compare latest compiled; fi
fi

echo "Summary: $summary"
exit "$worst"
