# `import coop;` inside kernels. CMake does not scan CUDA sources for modules, so the interface is compiled here by
# hand, once for the host and once for each architecture.

# Calls clang as a CUDA compiler for CMAKE_CUDA_ARCHITECTURES, which must be numbers.
function(coop_clang_cuda_options result passes)
  set(numbers ${CMAKE_CUDA_ARCHITECTURES})
  if(numbers STREQUAL "native")
    set(numbers ${CMAKE_CUDA_ARCHITECTURES_NATIVE})
  elseif(numbers STREQUAL "all")
    set(numbers ${CMAKE_CUDA_ARCHITECTURES_ALL})
  elseif(numbers STREQUAL "all-major")
    set(numbers ${CMAKE_CUDA_ARCHITECTURES_ALL_MAJOR})
  endif()
  list(TRANSFORM numbers REPLACE "-(real|virtual)$" "")
  list(REMOVE_DUPLICATES numbers)
  list(SORT numbers COMPARE NATURAL)
  list(TRANSFORM numbers PREPEND sm_ OUTPUT_VARIABLE names)
  list(TRANSFORM numbers REPLACE "^([0-9]+)[af]?$" "\\10")
  list(JOIN numbers "," numbers)
  cmake_path(GET CUDAToolkit_NVCC_EXECUTABLE PARENT_PATH tools)
  # Newer toolkits define _NV_RSQRT_SPECIFIER in a header that clang 22 skips, and use it in one that it reads.
  set(${result} -xcuda "--cuda-path=${CUDAToolkit_TARGET_DIR}" "-B${tools}" "-DCOOP_ARCH_LIST=${numbers}"
      -D_NV_RSQRT_SPECIFIER= -Wno-unknown-cuda-version -Wno-modules-ambiguous-internal-linkage PARENT_SCOPE)
  set(${passes} ${names} PARENT_SCOPE)
endfunction()

block()
  coop_clang_cuda_options(cuda_options architectures)
  set(unit "${PROJECT_SOURCE_DIR}/modules/coop.cppm")
  set(folder "${PROJECT_BINARY_DIR}/kernel_module")
  file(MAKE_DIRECTORY "${folder}")
  string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
  separate_arguments(flags NATIVE_COMMAND "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}}")
  execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-resource-dir OUTPUT_VARIABLE resources
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  set(standard 20)
  if(CMAKE_CXX_STANDARD GREATER 20)
    set(standard ${CMAKE_CXX_STANDARD})
  endif()
  list(APPEND cuda_options -std=gnu++${standard})

  # -nocudainc keeps clang's forced include from landing before `module;`. The unit includes that header itself.
  set(compile "${CMAKE_CXX_COMPILER}" ${flags} ${cuda_options} -nocudainc "-isystem${resources}/include/cuda_wrappers"
      "-I$<JOIN:$<TARGET_PROPERTY:coop_layers,INTERFACE_INCLUDE_DIRECTORIES>,$<SEMICOLON>-I>")

  set(importer_options ${cuda_options} "SHELL:-include coop/module/importer.hpp")
  set(interfaces)
  foreach(pass IN ITEMS host ${architectures})
    if(pass STREQUAL "host")
      list(GET architectures 0 oldest)
      set(only --cuda-host-only --cuda-gpu-arch=${oldest})
    else()
      set(only --cuda-device-only --cuda-gpu-arch=${pass})
      list(APPEND importer_options --cuda-gpu-arch=${pass})
    endif()
    set(interface "${folder}/${pass}.pcm")
    add_custom_command(
      OUTPUT "${interface}" DEPENDS "${unit}" DEPFILE "${interface}.d" COMMENT "Building coop's interface for ${pass}"
      COMMAND ${compile} ${only} -w -S -Xclang -emit-module-interface -MD -MF "${interface}.d" "${unit}" -o "${interface}"
      COMMAND_EXPAND_LISTS VERBATIM)
    list(APPEND interfaces "${interface}")
    list(APPEND importer_options "SHELL:-Xarch_${pass} \"-fmodule-file=coop=${interface}\"")
  endforeach()

  # The unit's own object holds the module's initialiser.
  add_custom_command(
    OUTPUT "${folder}/unit.o" DEPENDS ${interfaces} COMMENT "Building coop's module object"
    COMMAND "${CMAKE_CXX_COMPILER}" -w -fPIC -c "${folder}/host.pcm" -o "${folder}/unit.o" VERBATIM)
  add_library(coop_kernel_module STATIC EXCLUDE_FROM_ALL "${folder}/unit.o")
  target_link_libraries(coop_kernel_module PUBLIC coop::headers)
  set_target_properties(coop_kernel_module PROPERTIES LINKER_LANGUAGE CXX COOP_INTERFACES "${interfaces}"
                        COOP_IMPORTER_OPTIONS "${importer_options}")
endblock()

# coop_target_kernel_sources(<target> <file.cu>...)
# Compiles the files with clang, so that their kernels and host code can `import coop;`.
function(coop_target_kernel_sources target)
  coop_add_as_cxx(${target} wrappers ${ARGN})
  get_target_property(interfaces coop_kernel_module COOP_INTERFACES)
  get_target_property(options coop_kernel_module COOP_IMPORTER_OPTIONS)
  list(TRANSFORM options REPLACE "^SHELL:(.*)$" "\\1" OUTPUT_VARIABLE flags)
  list(JOIN flags " " flags)
  set_source_files_properties(${wrappers} TARGET_DIRECTORY ${target} PROPERTIES
                              COMPILE_FLAGS "${flags}" OBJECT_DEPENDS "${interfaces}" CXX_SCAN_FOR_MODULES OFF)
  target_link_libraries(${target} PRIVATE coop_kernel_module)
endfunction()
