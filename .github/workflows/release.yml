# Pushing a tag such as v0.1.0 tests and builds winnable on each system, and publishes the binaries.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, exe: .exe }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - name: Install the oldest Rust that the package allows
        run: rustup default "$(sed -n 's/^rust-version = "\(.*\)".*/\1/p' Cargo.toml)"
      - run: cargo build --release --locked --target ${{ matrix.target }}
      - name: Check that this system makes the committed catalogues, byte for byte
        run: |
          winnable=target/${{ matrix.target }}/release/winnable
          $winnable verify curves/*.toml
          $winnable generate curves/*.toml
          git diff --exit-code generated
      - name: Pack
        run: |
          name=winnable-$GITHUB_REF_NAME-${{ matrix.target }}
          mkdir "$name"
          cp -r target/${{ matrix.target }}/release/winnable${{ matrix.exe }} README.md LICENSE-* docs "$name"
          tar czf "$name.tar.gz" "$name"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: winnable-*.tar.gz

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: |
          sha256sum winnable-*.tar.gz > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes winnable-*.tar.gz SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
