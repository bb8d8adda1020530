name: Release

on:
  push: { tags: ["v*"] }

permissions:
  contents: read

jobs:
  # A release needs only what is known to work: the tests and the build, on Linux.
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with: { persist-credentials: false, fetch-depth: 0 }
      - name: Let bubblewrap make namespaces
        run: sudo sysctl -qw kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run

  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with: { persist-credentials: false }
      - run: scripts/dev release "$GITHUB_REPOSITORY" "$GITHUB_REF_NAME"
      - uses: actions/upload-artifact@v4
        with: { name: release, path: dist/release, if-no-files-found: error }

  # The binaries are cross-compiled, so each system starts its own. A failure shows here, and holds nothing up.
  start:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, binary: polako-x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, binary: polako-aarch64-unknown-linux-gnu }
          - { os: macos-15-intel, binary: polako-x86_64-apple-darwin }
          - { os: macos-15, binary: polako-aarch64-apple-darwin }
          - { os: windows-2025, binary: polako-x86_64-pc-windows-msvc.exe }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 10
    steps:
      - uses: actions/download-artifact@v5
        with: { name: release }
      - shell: bash
        env:
          BINARY: ${{ matrix.binary }}
        run: |
          chmod +x "$BINARY"
          test "$("./$BINARY" --version)" = "polako ${GITHUB_REF_NAME#v}"
          "./$BINARY" stats

  jsr:
    needs: [test, build]
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v5
        with: { persist-credentials: false }
      - run: scripts/dev publish

  github:
    needs: [test, build]
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with: { name: release }
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          PRERELEASE: ${{ contains(github.ref_name, '-') }}
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes --prerelease="$PRERELEASE" ./*
