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
          # The older Ubuntu, so that the program runs with older C libraries too.
          - { system: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { system: macos-15, target: aarch64-apple-darwin }
          - { system: windows-2025, target: x86_64-pc-windows-msvc, ending: .exe }
    runs-on: ${{ matrix.system }}
    defaults:
      run:
        shell: bash
    env:
      PROGRAM: puzzlebench${{ matrix.ending }}
      TARGET: ${{ matrix.target }}
      # Users then need no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal
      - run: cargo +1.95 build --release --locked --target "$TARGET"
      - name: Exact gate
        run: |
          cp "target/$TARGET/release/$PROGRAM" .
          "./$PROGRAM" run ci --out target/gate
          "./$PROGRAM" compare results/baseline target/gate
      # An archive keeps the permission to run.
      - run: tar -czf "puzzlebench-$TARGET.tar.gz" "$PROGRAM" LICENSE README.md corpora/README.md docs
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: puzzlebench-*.tar.gz

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" puzzlebench-*.tar.gz --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
