# For rattler-build: `packaging/check conda` builds it, installs it and runs it.
package:
  name: rumple
  version: 0.1.0

source:
  path: ../..

build:
  script:
    - python -m pip install . --no-build-isolation --no-deps --config-settings build-dir=build-conda
    - cmake --install build-conda --prefix "$PREFIX" --component library

requirements:
  build:
    - gxx_linux-64 14.*
    - sysroot_linux-64 2.28.*
    - cmake
    - ninja
    - nodejs 24.*
  host:
    - python 3.11.*
    - pip
    - scikit-build-core 1.1.*
    - nanobind 2.12.*
    - libhwy 1.4.*
    - tbb-devel 2023.1.*
    - fmt 12.2.*
    - eigen 5.0.*
    - nlohmann_json 3.12.*
    - cli11 2.7.*
    - fast_float 8.1.*
    - libpng 1.6.*
    - zlib 1.3.*
    - giflib 6.1.*
    - zstd 1.5.*
    - icu 78.*
    - simdutf 8.2.*
    - uriparser 0.9.*
    - draco 1.5.*
    - meshoptimizer 1.0.*
    - assimp 6.0.*
    - wgpu-native 27.0.*
    - webgpu-headers ==0.0.0.2024.11.12.bac5208
    - cpp-httplib 0.43.*
  run:
    - python
    - numpy
    - distributed
    - pillow
    - tbb-devel  # For find_package(rumple).
    - libvulkan-loader
    - mesa-lavapipe

about:
  summary: Cloth, soft bodies, rigid bodies and water in one world
  license: MIT
  license_file: LICENSE
