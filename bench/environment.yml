# What bench/run needs beyond Rumple's own environment, kept apart so that Rumple cannot use it.
name: jolt
channels:
  - conda-forge
dependencies:
  - jolt-physics=5.5.0
  - time=1.9  # GNU time, for peak memory
