# A nightly run in four shards on GPU runners that have fftcheck on their PATH. Copy this to
# .github/workflows/, and commit a baseline: `fftcheck baseline DIR --out fftcheck-baseline.json`.
name: fftcheck

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  shard:
    # Add the label of your GPU runners. They should all have the same card and driver.
    runs-on: [self-hosted, linux]
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    env:
      SHARD: ${{ matrix.shard }}
    steps:
      - uses: actions/checkout@v4
      # With --device gpu, a runner whose GPU has vanished fails instead of passing on its CPU.
      - run: >-
          fftcheck run --suite nightly --device gpu --budget 100m --shard "$SHARD/4"
          --baseline fftcheck-baseline.json --out "shard-$SHARD"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: shard-${{ matrix.shard }}
          overwrite: true

  verdict:
    needs: shard
    if: ${{ !cancelled() }}
    # This job needs fftcheck, but no GPU.
    runs-on: [self-hosted, linux]
    steps:
      # This also clears what last night left on the runner.
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
      - run: fftcheck merge shard-* --out results
      - if: ${{ !cancelled() }}
        run: |
          fftcheck report results --format markdown >> "$GITHUB_STEP_SUMMARY"
          fftcheck report results --format junit --out results/junit.xml
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: results
          path: results
          overwrite: true
