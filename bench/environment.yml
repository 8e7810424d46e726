# What bench/run needs beyond Rumple's own environment, kept apart so that Rumple cannot use it.
name: peers
channels:
  - conda-forge
dependencies:
  - jolt-physics=5.5.0
  - bullet-cpp=3.25
  - time=1.9  # GNU time, for peak memory
