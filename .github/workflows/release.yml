# Builds every package: the two programs, the Godot addon, the wheel and the C library for Windows, macOS and Linux, and the crates
# and the npm package. A tag such as v0.1.0 also drafts a release with them.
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
          - { runner: windows-latest, target: x86_64-pc-windows-msvc, suffix: .exe, python: python }
          - { runner: macos-latest, target: aarch64-apple-darwin, python: python3 }
          # Debian 12 has an older C library than the runner, so what is built there runs on more systems.
          - { runner: ubuntu-latest, target: x86_64-unknown-linux-gnu, python: python3, container: "rust:1-bookworm" }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    env:
      NAME: trackbound-${{ matrix.target }}
      SUFFIX: ${{ matrix.suffix }}
      PYTHON: ${{ matrix.python }}
    steps:
      - uses: actions/checkout@v7
      - if: matrix.container
        run: |
          apt-get update && apt-get install -y libudev-dev python3-pip
          git config --global --add safe.directory "$PWD"
      - if: ${{ !matrix.container }}
        uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - run: cargo install --locked cargo-about --features cli
      - name: Test, which includes the pinned hashes
        run: cargo test --locked
      - run: .github/pin-links

      - name: Build the programs
        # One at a time, so that neither gets the other's features.
        run: |
          cargo build --locked --release -p trackbound-cli
          cargo build --locked --release -p trackbound-play --features gamepad
          mkdir "$NAME"
          cp -r "target/release/trackbound$SUFFIX" "target/release/trackbound-play$SUFFIX" README.md LICENSE-* docs "$NAME"
          .github/notices/write crates/trackbound-cli "$NAME"
          mv "$NAME/LICENSE-THIRD-PARTY" "$NAME/LICENSE-THIRD-PARTY-COMMAND"
          .github/notices/write crates/trackbound-play "$NAME" --features gamepad
          if [ "$RUNNER_OS" = Windows ]; then 7z a "$NAME.zip" "$NAME"; else tar czf "$NAME.tar.gz" "$NAME"; fi
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ env.NAME }}
          path: ${{ env.NAME }}.*

      - run: .github/notices/write bindings/godot . && bindings/godot/package godot
      - uses: actions/upload-artifact@v7
        with:
          name: godot-${{ matrix.target }}
          path: godot

      - run: .github/notices/write bindings/python bindings/python && bindings/python/package wheel
      - uses: actions/upload-artifact@v7
        with:
          name: trackbound-wheel-${{ matrix.target }}
          path: wheel

      - run: .github/notices/write bindings/c . && bindings/c/package "c-$NAME"
      - uses: actions/upload-artifact@v7
        with:
          name: c-${{ matrix.target }}
          path: c-${{ env.NAME }}

  # These are the same on every system.
  portable:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - run: cargo install --locked cargo-about --features cli
      - run: .github/pin-links
      - run: cargo package --locked --allow-dirty --no-verify --workspace --exclude 'trackbound-c' --exclude 'trackbound-c-*'
          --exclude trackbound-proof --exclude '*-speed'
      - run: .github/notices/write bindings/web/engine . --features tools && bindings/web/package out
      - run: cd target/package && tar czf ../../out/trackbound-crates.tar.gz ./*.crate
      - uses: actions/upload-artifact@v7
        with:
          name: trackbound-portable
          path: out/trackbound-*

  # One archive has the libraries of all three systems. The Asset Library drops its top folder, and installs `addons`.
  addon:
    needs: build
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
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
      - uses: actions/upload-artifact@v7
        with:
          name: trackbound-godot
          path: trackbound-godot*.zip

  # Each system has an archive of the C library. One Unity package has the libraries of all three.
  c:
    needs: build
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v8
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
      - uses: actions/upload-artifact@v7
        with:
          name: trackbound-c
          path: trackbound-*

  draft:
    if: github.ref_type == 'tag'
    needs: [build, portable, addon, c]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: trackbound-*
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" trackbound-* --draft --generate-notes --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
