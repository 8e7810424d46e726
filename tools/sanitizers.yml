# Clang with its sanitizers and libFuzzer, for tools/sanitize.
name: sanitizers
channels:
  - conda-forge
dependencies:
  - clangxx=22.1
  - compiler-rt=22.1
  - llvm-tools=22.1  # For the lines in a stack trace
