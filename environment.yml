# The pinned toolchain that ./dev creates in .toolchain on first use.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clangxx=22.1.0
  - clang-tools=22.1.0
  - compiler-rt=22.1.0
  - gxx_linux-64=14
  - cmake=4.4
  - ninja=1.13
  - catch2=3.16
  - benchmark=1.9
  - libboost-devel=1.91
  - cuda-version=13.0
  - cuda-nvcc-impl
  - cuda-cudart-dev
  - cuda-cudart-static
  - cuda-cuobjdump
  - cuda-nvdisasm
  - libcurand-dev
