name: Nightly

on:
  schedule:
    - cron: "17 18 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency: nightly

# A job on cards runs only where a repository variable holds its options.
jobs:
  cpu:
    uses: ./.github/workflows/night.yml
    with:
      script: nightly-cpu
      runner: '"ubuntu-latest"'

  gpu:
    if: vars.OPDIFF_GPU != ''
    uses: ./.github/workflows/night.yml
    with:
      script: nightly-gpu
      runner: '["self-hosted", "gpu"]'
      options: ${{ vars.OPDIFF_GPU }}

  ascend:
    if: vars.OPDIFF_ASCEND != ''
    uses: ./.github/workflows/night.yml
    with:
      script: nightly-ascend
      runner: '["self-hosted", "ascend"]'
      options: ${{ vars.OPDIFF_ASCEND }}

  pages:
    needs: [cpu, gpu, ascend]
    if: ${{ !cancelled() && vars.OPDIFF_PAGES != '' }}
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment: github-pages
    steps:
      - uses: actions/download-artifact@v6
        with:
          name: nightly-cpu
          path: site
      - if: needs.gpu.result != 'skipped'
        continue-on-error: true
        uses: actions/download-artifact@v6
        with:
          name: nightly-gpu
          path: site/latest/gpu
      - if: needs.ascend.result != 'skipped'
        continue-on-error: true
        uses: actions/download-artifact@v6
        with:
          name: nightly-ascend
          path: site/latest/ascend
      - uses: actions/upload-pages-artifact@v4
        with:
          path: site/latest
      - uses: actions/deploy-pages@v4
