name: CI

on:
  push: { branches: [main] }
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with: { persist-credentials: false, fetch-depth: 0 } # One story runs the first release.
      - name: Let bubblewrap make namespaces
        if: runner.os == 'Linux'
        run: sudo sysctl -qw kernel.apparmor_restrict_unprivileged_userns=0
      - name: Install a conda client, which the Linux image has already
        if: runner.os == 'macOS'
        run: brew install micromamba
      - run: .ci/run
