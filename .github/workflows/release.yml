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
  archive:
    strategy:
      fail-fast: false
      matrix:
        # A program needs a glibc as new as its builder's, so Ubuntu is the oldest on offer, and
        # deploy/README.txt names its glibc. GitHub retires this one in April 2027.
        os: [ubuntu-22.04, windows-2025, macos-15]
    runs-on: ${{ matrix.os }}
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

      - name: Install ALSA's headers
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq --no-install-recommends libasound2-dev pkg-config

      - name: Install Rust
        run: |
          rust=$(sed -n 's/^rust-version = "\(.*\)"$/\1/p' Cargo.toml)
          rustup toolchain install "$rust" --profile minimal --no-self-update
          rustup default "$rust"

      - name: Build the archive
        run: scripts/archive

      - name: Try the unpacked server
        run: |
          mkdir unpacked
          if [ "$RUNNER_OS" = Windows ]; then
            7z x -ounpacked dist/*.zip
          else
            tar -xzf dist/*.tar.gz -C unpacked
          fi
          cp crates/lab/scenarios/nineties.lab unpacked
          cd unpacked/ravelin-*
          ./ravelin --version
          ./ravelin lab ../nineties.lab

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
