# Builds both programs, the Godot addon, the wheel and the C library for Windows, macOS and Linux. A tag such as v0.1.0 also drafts a release with them.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: windows-latest, target: x86_64-pc-windows-msvc, suffix: .exe }
          - { runner: macos-latest, target: aarch64-apple-darwin, suffix: "" }
          # The oldest that is on offer, so that the programs run on older C libraries.
          - { runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu, suffix: "" }
    runs-on: ${{ matrix.runner }}
    env:
      NAME: trackbound-${{ matrix.target }}
      SUFFIX: ${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y libudev-dev
      - name: Test, which includes the pinned hashes
        run: cargo test --locked
      # One at a time, so that neither gets the other's features.
      - run: cargo build --locked --release -p trackbound-cli
      - run: cargo build --locked --release -p trackbound-play --features gamepad
      - name: Pack
        run: |
          mkdir "$NAME"
          cp -r "target/release/trackbound$SUFFIX" "target/release/trackbound-play$SUFFIX" README.md LICENSE-* docs "$NAME"
          if [ "$RUNNER_OS" = Windows ]; then 7z a "$NAME.zip" "$NAME"; else tar czf "$NAME.tar.gz" "$NAME"; fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ env.NAME }}
          path: ${{ env.NAME }}.*
      - run: bindings/godot/package godot
      - uses: actions/upload-artifact@v4
        with:
          name: godot-${{ matrix.target }}
          path: godot
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: PYTHON=python bindings/python/package wheel
      - uses: actions/upload-artifact@v4
        with:
          name: trackbound-wheel-${{ matrix.target }}
          path: wheel
      - run: bindings/c/package "c-$NAME"
      - uses: actions/upload-artifact@v4
        with:
          name: c-${{ matrix.target }}
          path: c-${{ env.NAME }}

  # One archive has the libraries of all three systems. The Asset Library drops its top folder, and installs `addons`.
  addon:
    needs: build
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          pattern: godot-*
          merge-multiple: true
          path: trackbound-godot
      - name: Pack the addon, and the demo with the addon in it
        run: |
          cp -r bindings/godot/demo trackbound-godot-demo
          cp -r trackbound-godot/addons trackbound-godot-demo
          zip -r trackbound-godot.zip trackbound-godot
          zip -r trackbound-godot-demo.zip trackbound-godot-demo
      - uses: actions/upload-artifact@v4
        with:
          name: trackbound-godot
          path: trackbound-godot*.zip

  # Each system has an archive of the C library. One Unity package has the libraries of all three.
  c:
    needs: build
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: c-*
      - name: Pack
        run: |
          mkdir package
          for folder in c-*; do
            cp -r "$folder"/unity/. package
            zip -r "trackbound-$folder.zip" "$folder"
          done
          tar czf trackbound-unity.tgz package
      - uses: actions/upload-artifact@v4
        with:
          name: trackbound-c
          path: trackbound-*

  draft:
    if: github.ref_type == 'tag'
    needs: [build, addon, c]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: trackbound-*
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" trackbound-* --draft --generate-notes --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
