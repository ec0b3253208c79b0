name: One nightly job

on:
  workflow_call:
    inputs:
      script:
        description: The CPU, GPU or Ascend script under ci/
        type: string
        required: true
      runner:
        description: The runner's labels, as JSON
        type: string
        required: true
      options:
        description: Options for `opdiff run`, parted by spaces
        type: string
        default: ""

permissions:
  contents: read

jobs:
  night:
    runs-on: ${{ fromJSON(inputs.runner) }}
    env:
      STATE: reports/nightly
    steps:
      - uses: actions/checkout@v5
      - if: runner.environment == 'github-hosted'
        uses: actions/setup-python@v6
        with:
          python-version: |
            3.9
            3.11
      # A cache entry cannot be replaced, so each night saves its own and restores the newest.
      - uses: actions/cache/restore@v4
        with:
          path: |
            reports/nightly/latest
            reports/nightly/previous
          key: ${{ inputs.script }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: ${{ inputs.script }}-
      - env:
          SCRIPT: ${{ inputs.script }}
          OPTIONS: ${{ inputs.options }}
        run: |
          read -ra options <<<"$OPTIONS"
          "ci/$SCRIPT.sh" "${options[@]}"
      - if: ${{ !cancelled() }}
        run: cat "$STATE/summary.md" >>"$GITHUB_STEP_SUMMARY"
      - if: always()
        uses: actions/upload-artifact@v5
        with:
          name: ${{ inputs.script }}
          path: |
            reports/nightly
            !reports/nightly/previous
      - if: ${{ !cancelled() }}
        uses: actions/cache/save@v4
        with:
          path: |
            reports/nightly/latest
            reports/nightly/previous
          key: ${{ inputs.script }}-${{ github.run_id }}-${{ github.run_attempt }}
