# Emscripten, which compiles the engine to WebAssembly. It takes 2 GB, and only tools/build-web installs it.
name: web
channels:
  - conda-forge
dependencies:
  - emscripten=4.0.9
  - nodejs=24
