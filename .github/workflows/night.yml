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
    timeout-minutes: 360
    env:
      STATE: reports/nightly
    steps:
      - uses: actions/checkout@v5
        with:
          # A runner of one's own keeps .venv and the nights.
          clean: false
      - if: runner.environment == 'github-hosted'
        name: Make room for the frameworks and their earlier releases, which take 20 GB
        run: |
          sudo rm -rf /usr/share/dotnet /usr/local/lib/android /opt/ghc
          echo PIP_NO_CACHE_DIR=1 >>"$GITHUB_ENV"
      - if: runner.environment == 'github-hosted'
        uses: actions/setup-python@v6
        with:
          python-version: |
            3.9
            3.11
      # A cache entry cannot be replaced, so each night saves its own and restores the newest.
      - if: runner.environment == 'github-hosted'
        uses: actions/cache/restore@v4
        with:
          path: |
            reports/nightly/latest
            reports/nightly/previous
          key: ${{ inputs.script }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: ${{ inputs.script }}-
      # Below the job's limit, which would cancel the steps that keep the night.
      - timeout-minutes: 340
        env:
          SCRIPT: ${{ inputs.script }}
          OPTIONS: ${{ inputs.options }}
        run: |
          read -ra options <<<"$OPTIONS"
          exec "ci/$SCRIPT.sh" "${options[@]}"
      - if: always()
        run: cat "$STATE/summary.md" >>"$GITHUB_STEP_SUMMARY"
      - if: always()
        uses: actions/upload-artifact@v5
        with:
          name: ${{ inputs.script }}
          path: |
            reports/nightly
            !reports/nightly/previous
      - if: always() && runner.environment == 'github-hosted'
        uses: actions/cache/save@v4
        with:
          path: |
            reports/nightly/latest
            reports/nightly/previous
          key: ${{ inputs.script }}-${{ github.run_id }}-${{ github.run_attempt }}
