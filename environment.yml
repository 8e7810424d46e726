# What Rumple is built, checked and run with. `./rumple` and `./check` install it into .env/.
name: rumple
channels:
  - conda-forge
dependencies:
  # Toolchain
  - gxx=14
  - cmake=4.4
  - ninja=1.13
  - ccache=4.14
  - mold=2.40
  # Engine
  - libhwy=1.4
  - tbb-devel=2023.1
  - fmt=12.2
  - eigen=5.0
  # Files and command line
  - nlohmann_json=3.12
  - cli11=2.7
  - fast_float=8.1
  - libpng=1.6
  - zlib=1.3  # CMake looks for it along with libpng
  - giflib=6.1
  - zstd=1.5
  - icu=78
  - simdutf=8.2
  - uriparser=0.9
  - draco=1.5
  - meshoptimizer=1.0
  # Pictures, with a software Vulkan for machines that have no GPU
  - wgpu-native=27.0
  - webgpu-headers=0.0.0.2024.11.12.bac5208
  - libvulkan-loader=1.4
  - mesa-lavapipe=26.2
  # The studio. Its page is built with tools/node.yml
  - cpp-httplib=0.43
  # Python
  - python=3.11
  - numpy=2.4
  - nanobind=2.12
  - dask-core=2026.8
  - distributed=2026.8
  - pillow=12.3
  - pip=26.2
  - scikit-build-core=1.1
  # Checks
  - gtest=1.18
  - libvulkan-headers=1.4  # For the faulty driver of the tests
  - clang-tools=22.1
  - clang-22=22.1  # clang-tidy needs its built-in headers
  - jsonschema=4.26
  - ruff=0.16
  - mypy=2.3
