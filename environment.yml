# The pinned toolchain that ./dev creates in .toolchain on first use.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx_linux-64=16
  - clangxx=22.1.0
  - clang-tools=22.1.0
  - compiler-rt=22.1.0
  - cmake=4.4
  - ninja=1.13
  - catch2=3.16
  - benchmark=1.9
  - libboost-devel=1.91
  # conda-forge's newest nvcc refuses GCC 16, so CUDA comes from NVIDIA's wheels. Clang's wrapper includes cuRAND.
  - python=3.13
  - pip
  - pip:
      - cuda-toolkit[nvcc,cudart,cccl,curand,cuobjdump]==13.5.1
      - nvidia-cuda-nvdisasm==13.5.*
