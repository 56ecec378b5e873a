name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions: {}

defaults:
  run:
    shell: bash

jobs:
  # The same for every platform, so it is built once.
  web:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false

      - name: Install Rust and Brotli
        run: |
          rust=$(sed -n 's/^rust-version = "\(.*\)"$/\1/p' Cargo.toml)
          rustup toolchain install "$rust" --profile minimal --no-self-update
          rustup default "$rust"
          sudo apt-get update -qq
          sudo apt-get install -y -qq --no-install-recommends brotli

      - name: Build the game for browsers
        run: scripts/build-web -- --locked -p ravelin-game

      - uses: actions/upload-artifact@v7
        with:
          name: web
          path: dist/web
          if-no-files-found: error

  archive:
    needs: web
    strategy:
      fail-fast: false
      matrix:
        include:
          # A program may need a glibc as new as its builder's, so Linux builds in Debian 12.
          - {os: ubuntu-24.04, container: "rust:1-bookworm"}
          - {os: windows-2025, container: ""}
          - {os: macos-26, container: ""}
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    env:
      # Rust's own default. The bundled C would otherwise be built for the runner's macOS alone.
      MACOSX_DEPLOYMENT_TARGET: "11.0"
    timeout-minutes: 120
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false

      - name: Check that the tag is the version
        if: github.event_name == 'push'
        run: |
          version=$(sed -n 's/^version = "\(.*\)"$/\1/p' Cargo.toml)
          if [ "$GITHUB_REF_NAME" != "v$version" ]; then
            echo "The tag is $GITHUB_REF_NAME, but Cargo.toml has version $version." >&2
            exit 1
          fi

      - name: Install ALSA's headers and Python
        if: runner.os == 'Linux'
        run: |
          apt-get update -qq
          apt-get install -y -qq --no-install-recommends libasound2-dev libudev-dev pkg-config python3

      - uses: actions/setup-python@v6
        if: runner.os != 'Linux'
        with:
          python-version: "3.13"

      - name: Install Rust
        run: |
          rust=$(sed -n 's/^rust-version = "\(.*\)"$/\1/p' Cargo.toml)
          rustup toolchain install "$rust" --profile minimal --no-self-update
          rustup default "$rust"

      - uses: actions/download-artifact@v8
        with:
          name: web
          path: target/web-bundle

      - name: Build the archive
        run: scripts/archive --web target/web-bundle

      - name: Check that it needs no newer glibc than deploy/README.txt says
        if: runner.os == 'Linux'
        run: |
          promised=$(grep -oP 'glibc \K[0-9.]+' deploy/README.txt)
          needed=$(objdump -T target/release/ravelin{,-game} | grep -oP 'GLIBC_\K[0-9.]+' | sort -V | tail -1)
          echo "It needs glibc $needed, and promises $promised."
          dpkg --compare-versions "$needed" le "$promised"

      - name: Unpack it, host a world, join, save and restart
        run: |
          checksum=(dist/*.sha256)
          scripts/try-archive "${checksum[0]%.sha256}"

      - uses: actions/upload-artifact@v7
        with:
          name: ravelin-${{ matrix.os }}
          path: dist/
          if-no-files-found: error

  # Apart, so that no dependency's build script runs beside a token that can write.
  release:
    if: github.event_name == 'push'
    needs: archive
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: ravelin-*
          path: dist
          merge-multiple: true

      - name: Publish
        working-directory: dist
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum --check ./*.sha256
          flags=(--verify-tag --generate-notes --title "Ravelin ${GITHUB_REF_NAME#v}")
          [[ $GITHUB_REF_NAME != *-* ]] || flags+=(--prerelease)
          gh release create "$GITHUB_REF_NAME" "${flags[@]}" ./*
