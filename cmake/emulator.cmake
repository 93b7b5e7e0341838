# The emulator, which runs kernels on the CPU.

find_package(Boost 1.75 CONFIG REQUIRED COMPONENTS context)
find_package(Threads REQUIRED)

set(folder backends/coop/backends/emulator)
add_library(coop_emulator STATIC ${folder}/block_run.cpp ${folder}/fault_guard.cpp ${folder}/memory.cpp
                                 ${folder}/runtime.cpp ${folder}/scheduler.cpp)
target_link_libraries(coop_emulator PUBLIC coop_layers PRIVATE Boost::context Threads::Threads)
target_compile_features(coop_emulator PRIVATE cxx_std_23)
set_target_properties(coop_emulator PROPERTIES CXX_SCAN_FOR_MODULES OFF)
# Kernels reuse shared memory under other types, and carry CUDA's pragmas.
target_compile_options(coop_emulator INTERFACE -fno-strict-aliasing -Wno-unknown-pragmas
                       "SHELL:-include coop/backends/emulator/intrinsics.hpp")

# coop_target_emulator_sources(<target> [ARCHITECTURE <number>] [MODULE] <file.cu>...)
# Compiles the files for the emulator, with the providers of an architecture (90 by default). With MODULE they can
# `import coop;`.
function(coop_target_emulator_sources target)
  cmake_parse_arguments(PARSE_ARGV 1 given MODULE ARCHITECTURE "")
  if(NOT given_ARCHITECTURE)
    set(given_ARCHITECTURE 90)
  endif()
  coop_add_as_cxx(${target} wrappers ${given_UNPARSED_ARGUMENTS})
  target_compile_definitions(${target} PRIVATE COOP_EMULATOR=${given_ARCHITECTURE})
  target_link_libraries(${target} PRIVATE coop_emulator)
  set_source_files_properties(${wrappers} TARGET_DIRECTORY ${target} PROPERTIES CXX_SCAN_FOR_MODULES ${given_MODULE})
  if(NOT given_MODULE)
    return()
  endif()

  set(module coop_emulator_module_${given_ARCHITECTURE})
  if(NOT TARGET ${module})
    set(modules "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../modules")
    add_library(${module} STATIC EXCLUDE_FROM_ALL)
    target_sources(${module} PUBLIC FILE_SET CXX_MODULES BASE_DIRS "${modules}" FILES "${modules}/coop.cppm")
    target_compile_definitions(${module} PRIVATE COOP_EMULATOR=${given_ARCHITECTURE})
    target_compile_options(${module} PUBLIC -fno-strict-aliasing INTERFACE "SHELL:-include coop/module/importer.hpp")
    target_link_libraries(${module} PUBLIC coop_layers)
  endif()
  target_link_libraries(${target} PRIVATE ${module})
endfunction()
