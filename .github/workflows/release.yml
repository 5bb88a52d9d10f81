name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  release:
    needs: test
    runs-on: ubuntu-latest
    timeout-minutes: 90
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
        with: { persist-credentials: false, fetch-depth: 0 }
      - uses: actions/setup-go@v5
        with: { go-version: "1.26", check-latest: true, cache: false } # a release trusts no other job's cache
      - uses: mamba-org/setup-micromamba@v2
      - name: Install GoReleaser and zig
        run: |
          micromamba create --yes --quiet --prefix "$RUNNER_TEMP/tools" --override-channels --channel conda-forge goreleaser=2.11.2 zig=0.15.2
          echo "$RUNNER_TEMP/tools/bin" >> "$GITHUB_PATH"
      - run: goreleaser release --clean --timeout 80m
        env:
          GITHUB_TOKEN: ${{ github.token }}
