name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  selftest:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: .ci/run

  suite:
    uses: ./.github/workflows/sycl-suite.yml
    with:
      suite-repository: ${{ github.repository }}
      suite-ref: ${{ github.sha }}
      devices: emulator:gpu;emulator_v2:gpu;opencl:cpu
      shards: 2
