# Compiles each target on its own system and tests that binary. A version tag releases them only if all pass.
name: release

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
  binary:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: x86_64-unknown-linux-gnu, runner: ubuntu-24.04 }
          - { target: aarch64-unknown-linux-gnu, runner: ubuntu-24.04-arm }
          - { target: x86_64-apple-darwin, runner: macos-15-intel }
          - { target: aarch64-apple-darwin, runner: macos-15 }
          - { target: x86_64-pc-windows-msvc, runner: windows-2025, suffix: .exe }
          - { target: aarch64-pc-windows-msvc, runner: windows-11-arm, suffix: .exe }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - run: deno install --frozen
      - run: deno task compile --target ${{ matrix.target }}
      - name: Run the end-to-end tests on the binary
        env:
          FENCEFS_COMMAND: ${{ github.workspace }}/release/fencefs-${{ matrix.target }}${{ matrix.suffix }}
        run: deno task ${{ runner.os == 'Windows' && 'test:windows' || 'test' }}
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: release/fencefs-*
          if-no-files-found: error

  # A jail's folders are baked in, so its test compiles a binary of its own. That one is not released.
  jailed:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, macos-15]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - run: deno install --frozen
      - name: Compile a jailed binary and test it
        env:
          FENCEFS_TEST_JAILED_BINARY: "1"
        run: deno task test tests/release/jail_test.ts

  release:
    if: github.ref_type == 'tag'
    needs: [binary, jailed]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Check that the tag is the program's version
        run: test "$GITHUB_REF_NAME" = "v$(jq -r .version deno.json)"
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - uses: actions/download-artifact@v8
        with:
          path: release
          merge-multiple: true
      - name: Add the npm package, the licences and the sums
        run: |
          deno install --frozen
          deno task bundle
          npm pack --pack-destination release
          cp dist/THIRD_PARTY_LICENSES.txt release
          cd release
          sha256sum fencefs-* THIRD_PARTY_LICENSES.txt > SHA256SUMS
      - env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes release/*
