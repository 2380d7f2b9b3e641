# A nightly run in four shards on GPU runners that have fftcheck on their PATH. Include this in
# .gitlab-ci.yml, add a pipeline schedule, and commit a baseline:
# `fftcheck baseline DIR --out fftcheck-baseline.json`.
.fftcheck:
  stage: test
  # The runners with this tag should all have the same card and driver.
  tags: [gpu]
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"

fftcheck-shard:
  extends: .fftcheck
  parallel: 4
  timeout: 2h
  script:
    # With --device gpu, a runner whose GPU has vanished fails instead of passing on its CPU.
    - >-
      fftcheck run --suite nightly --device gpu --budget 100m
      --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL"
      --baseline fftcheck-baseline.json --out "shard-$CI_NODE_INDEX"
  # The verdict is the merge's, which also notices a shard that never ran.
  allow_failure: true
  artifacts:
    when: always
    paths: ["shard-*/"]
    expire_in: 1 day

fftcheck-verdict:
  extends: .fftcheck
  needs: [fftcheck-shard]
  script:
    - fftcheck merge shard-* --out results
  after_script:
    - fftcheck report results --format junit --out junit.xml
    - fftcheck report results --format markdown --out results/summary.md
  artifacts:
    when: always
    paths: [results/]
    reports:
      junit: junit.xml
