# Assimp, installed when an FBX file first needs it.
name: fbx
channels:
  - conda-forge
dependencies:
  - assimp=6.0.5
