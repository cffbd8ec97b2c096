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
      RUSTUP_TOOLCHAIN: "1.95"
      # Users then need no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v6
      - run: rustup toolchain install 1.95 --profile minimal
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: pip install maturin==1.17.3
      # One build gives both the wheel and the program of the archive.
      - run: maturin build --release --target "$TARGET" --out dist
        if: ${{ !matrix.glibc }}
      # Zig's linker can link against any version of glibc, whichever this system has.
      - name: Build against the older C library
        if: matrix.glibc
        run: |
          pip install ziglang==0.17.1
          maturin build --release --target "$TARGET" --out dist --zig --compatibility "manylinux_${GLIBC/./_}"
      - name: Require that it needs no newer one
        if: matrix.glibc
        run: .ci/require-glibc "$GLIBC" "target/$TARGET/release/$PROGRAM"
      - name: Exact gate
        run: |
          cp "target/$TARGET/release/$PROGRAM" .
          "./$PROGRAM" run ci --out target/gate
          "./$PROGRAM" compare results/baseline target/gate
      - name: Run a Python heuristic with the wheel
        run: |
          pip install --no-index dist/*.whl
          python -m puzzlebench init target/project
          python -m puzzlebench run target/project/experiment.toml --out target/project/results
      # An archive keeps the permission to run.
      - run: tar -czf "dist/puzzlebench-$TARGET.tar.gz" "$PROGRAM" LICENSE README.md corpora/README.md docs
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: dist/puzzlebench-*

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: sha256sum puzzlebench-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" puzzlebench-* SHA256SUMS --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
