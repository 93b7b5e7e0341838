# The target `lint`: clang-format on every source, and clang-tidy on every translation unit.

find_program(CLANG_FORMAT clang-format REQUIRED)
find_program(CLANG_TIDY clang-tidy REQUIRED)

set(patterns)
foreach(folder IN ITEMS registry backends modules tests examples benchmarks)
  list(APPEND patterns ${folder}/*.cu ${folder}/*.cuh ${folder}/*.cpp ${folder}/*.hpp ${folder}/*.cppm)
endforeach()
file(GLOB_RECURSE sources RELATIVE "${PROJECT_SOURCE_DIR}" CONFIGURE_DEPENDS ${patterns})

set(common -std=gnu++${CMAKE_CXX_STANDARD} -Wall -Wextra -Wshadow -Iregistry -Ibackends -Imodules -Itests -DTEST_UNRUN
    "-isystem$<JOIN:${CUDAToolkit_INCLUDE_DIRS};$<TARGET_PROPERTY:Boost::headers,INTERFACE_INCLUDE_DIRECTORIES>,;-isystem>"
    # What the build defines for the files that it compiles more than once.
    -DBENCH_ROW=general "-DBENCH_NAME=\"coop\"" -DBENCH_DIGIT_BITS=4 -DPART_NAME=sort_built_for_90
    -DBENCH_FAMILY=merge -DBENCH_ROUTE=merge -DTUNE_FAMILY=radix "-DTUNE_CASE=\"u16\"" -DTUNE_CANDIDATES=20 -DTUNE_INDEX=0 -DCOOP_KEY_BYTES=4)
coop_clang_cuda_options(as_cuda architectures)
list(GET architectures 0 oldest)
list(APPEND as_cuda --cuda-host-only --cuda-gpu-arch=${oldest})
set(as_importer ${as_cuda} -include coop/module/importer.hpp "-fmodule-file=coop=${PROJECT_BINARY_DIR}/kernel_module/host.pcm")
set(as_emulated -xc++ -DCOOP_EMULATOR=90 -include coop/backends/emulator/intrinsics.hpp)

set(checks)
foreach(source IN LISTS sources)
  if(NOT source MATCHES "\\.(cu|cpp|cppm)$")
    continue()
  elseif(source MATCHES "^examples/.*_module")
    set(flags ${as_importer})
  elseif(source MATCHES "emulator")
    set(flags ${as_emulated})
  elseif(source MATCHES "cub_radix_sorts")
    set(flags ${as_cuda} -UBENCH_ROW -DBENCH_ROW=block_pairs)
  elseif(source MATCHES "\\.cu$")
    set(flags ${as_cuda})
  else()
    set(flags)
  endif()
  string(MAKE_C_IDENTIFIER "tidy_${source}" check)
  add_custom_command(OUTPUT ${check} COMMENT "clang-tidy ${source}" WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
                     COMMAND "${CLANG_TIDY}" --quiet ${source} -- "${common}" ${flags} COMMAND_EXPAND_LISTS VERBATIM)
  set_source_files_properties(${check} PROPERTIES SYMBOLIC ON)
  list(APPEND checks ${check})
endforeach()

add_custom_target(lint COMMAND "${CLANG_FORMAT}" --dry-run --Werror ${sources} DEPENDS ${checks}
                  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" COMMENT "clang-format" VERBATIM)
add_dependencies(lint coop_kernel_module)
