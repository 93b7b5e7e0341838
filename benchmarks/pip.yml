# pip, to fetch the newest CCCL, which NVIDIA publishes as a wheel before conda-forge has it.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
