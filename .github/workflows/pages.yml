# Publishes the web playground to GitHub Pages.
name: pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - run: cargo install --locked cargo-about --features cli
      - run: bindings/web/package "$RUNNER_TEMP/out"
      - run: .github/notices/write bindings/web/engine "$RUNNER_TEMP/out/site" --features tools
      - uses: actions/upload-pages-artifact@v5
        with:
          path: ${{ runner.temp }}/out/site

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
