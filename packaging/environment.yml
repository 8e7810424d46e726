# What packaging/check builds the conda package with.
name: packaging
channels:
  - conda-forge
dependencies:
  - rattler-build=0.63
