# Builds the installers. For a tag such as v0.1.0, it also drafts a release that holds them.
#
# Untested: this workflow has never run, and nothing has been built or run on macOS or Windows.
# The Linux job runs the same commands as a local `make package`. No installer is signed with a certificate.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  linux:
    runs-on: ubuntu-latest
    # The package needs the C library that it was built on, or a later one.
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends make git ca-certificates
      - uses: actions/checkout@v5
      - run: make package
      - name: Install it, and do the main job
        run: |
          apt-get install -y ./target/release/bundle/deb/*.deb
          bash .ci/setup test
          src-tauri/packaging/try-installed
      - uses: actions/upload-artifact@v5
        with:
          name: linux
          path: target/release/bundle/deb/*.deb
          if-no-files-found: error

  others:
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-latest, windows-latest]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: rustup update stable && rustup default stable
      - run: cargo build --release --workspace --locked --bins
      - name: Do the main job on the command line
        run: PATH="$PWD/target/release:$PATH" python src-tauri/packaging/try-installed --no-window
      - run: bash src-tauri/packaging/bundle
      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.runner }}
          path: |
            target/release/bundle/dmg/*.dmg
            target/release/bundle/nsis/*.exe
            target/release/bundle/msi/*.msi
          if-no-files-found: error

  draft:
    needs: [linux, others]
    # A system that fails to build does not keep the others' installers out of the draft.
    if: ${{ !cancelled() && needs.linux.result == 'success' && github.ref_type == 'tag' }}
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: built
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          mkdir installers
          find built -type f -exec mv {} installers \;
          cd installers
          sums=$(sha256sum -- *)
          echo "$sums" > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" ./* --draft --verify-tag --title "Backsight $GITHUB_REF_NAME" \
            --notes "The macOS and Windows installers are untested, and are not signed with a certificate."
