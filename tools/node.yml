# Node.js, which builds and checks the studio's page. It is installed when the studio is first asked
# for, so that `./rumple run` does not wait for it.
name: node
channels:
  - conda-forge
dependencies:
  - nodejs=24
