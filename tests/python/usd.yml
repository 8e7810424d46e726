# OpenUSD, which reads back what the tests export. It brings Qt, and so is kept apart.
name: usd
channels:
  - conda-forge
dependencies:
  - openusd=25.11
  - python=3.11
