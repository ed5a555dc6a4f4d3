# Tests on three systems, and for a tag a release with a binary for each.
name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95"

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-2025, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - name: Install a display and software drivers
        if: runner.os == 'Linux'
        run: |
          source .ci/lib/common.sh
          need_packages "${display_packages[@]}"
      - name: Give the tests of drives a second drive and a share
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          $drive, $share = "drive", "share" | ForEach-Object { New-Item -ItemType Directory "$env:RUNNER_TEMP\$_" }
          subst R: $drive.FullName
          New-SmbShare -Name art -Path $share.FullName -FullAccess Everyone
          "RAYPICK_OTHER_DRIVE=R:\", "RAYPICK_SHARE=\\localhost\art\" >> $env:GITHUB_ENV
      - name: List the adapters
        run: cargo run --locked --profile test -- adapters
      - name: Test
        run: cargo test --locked --no-fail-fast

  binary:
    if: github.ref_type == 'tag'
    strategy:
      matrix:
        include:
          # The oldest Ubuntu, so that the binary asks for the oldest C library.
          - { os: ubuntu-22.04, name: linux-x86_64, file: raypick }
          - { os: windows-2025, name: windows-x86_64, file: raypick.exe }
          - { os: macos-15, name: macos-arm64, file: raypick }
    runs-on: ${{ matrix.os }}
    env:
      # Or the binary would need Visual C++'s runtime to be installed.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
      ARCHIVE: raypick-${{ matrix.name }}.tar.gz
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo build --locked --release
      - run: target/release/${{ matrix.file }} diagnose docs/clicks.jsonl
      - run: tar -czf "$ARCHIVE" LICENSE-APACHE LICENSE-MIT README.md -C target/release ${{ matrix.file }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: ${{ env.ARCHIVE }}

  release:
    needs: [test, binary]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --notes "" raypick-*.tar.gz
        env:
          GH_TOKEN: ${{ github.token }}
