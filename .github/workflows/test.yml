name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with: { persist-credentials: false }
      - uses: actions/setup-go@v5
        with: { go-version: "1.26" }
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run

  # Most tests assume Linux. These check what is written for the other systems.
  other-systems:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run: { shell: bash }
    steps:
      - uses: actions/checkout@v4
        with: { persist-credentials: false, fetch-depth: 2 }
      - uses: actions/setup-go@v5
        with: { go-version: "1.26" }
      - run: go install ./cmd/ripple
      - run: go test ./tui/internal/terminal ./graph/internal/cache
      - name: Find a break in a working tree
        run: |
          ripple impact --commit HEAD
          rm cmd/ripple/version.go
          status=0
          ripple impact HEAD --fail-on break || status=$?
          [ "$status" = 1 ]
