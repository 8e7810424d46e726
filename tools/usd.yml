# OpenUSD, installed when a USD file first needs it. It brings Qt and an older oneTBB, and so is
# kept apart.
name: usd
channels:
  - conda-forge
dependencies:
  - openusd=25.11
  - python=3.11
  - numpy=2.4
