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
          # The C library of RHEL 8 and its relatives, which many clusters run.
          - { system: ubuntu-24.04, target: x86_64-unknown-linux-gnu, glibc: "2.28" }
          - { system: macos-15, target: aarch64-apple-darwin }
          - { system: windows-2025, target: x86_64-pc-windows-msvc, ending: .exe }
    runs-on: ${{ matrix.system }}
    defaults:
      run:
        shell: bash
    env:
      PROGRAM: puzzlebench${{ matrix.ending }}
      TARGET: ${{ matrix.target }}
      GLIBC: ${{ matrix.glibc }}
      # Users then need no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v6
      - run: rustup toolchain install 1.95 --profile minimal
      - run: cargo +1.95 build --release --locked --target "$TARGET"
        if: ${{ !matrix.glibc }}
      # Zig's linker can link against any version of glibc, whichever this system has.
      - name: Build against the older C library
        if: matrix.glibc
        run: |
          python3 -m venv "$RUNNER_TEMP/zig"
          source "$RUNNER_TEMP/zig/bin/activate"
          pip install cargo-zigbuild==0.24.1 ziglang==0.17.1
          cargo +1.95 zigbuild --release --locked --target "$TARGET.$GLIBC"
      - name: Require that it needs no newer one
        if: matrix.glibc
        run: .ci/require-glibc "$GLIBC" "target/$TARGET/release/$PROGRAM"
      - name: Exact gate
        run: |
          cp "target/$TARGET/release/$PROGRAM" .
          "./$PROGRAM" run ci --out target/gate
          "./$PROGRAM" compare results/baseline target/gate
      # An archive keeps the permission to run.
      - run: tar -czf "puzzlebench-$TARGET.tar.gz" "$PROGRAM" LICENSE README.md corpora/README.md docs
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: puzzlebench-*.tar.gz

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: sha256sum puzzlebench-*.tar.gz > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" puzzlebench-*.tar.gz SHA256SUMS --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
