# The peer that bench/run builds against. It is kept apart so that nothing in Rumple can use it.
name: jolt
channels:
  - conda-forge
dependencies:
  - jolt-physics=5.5.0
