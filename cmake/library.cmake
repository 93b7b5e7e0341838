# coop::headers, for `#include <coop/...>`, and coop::coop, the static library with the module for plain C++.

# Each layer is an include root of its own.
add_library(coop_layers INTERFACE)
foreach(layer IN ITEMS registry backends modules)
  target_include_directories(coop_layers INTERFACE "${PROJECT_SOURCE_DIR}/${layer}")
endforeach()
target_compile_features(coop_layers INTERFACE cxx_std_20 cuda_std_20)
target_compile_options(coop_layers INTERFACE $<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:--expt-relaxed-constexpr>)
target_link_libraries(coop_layers INTERFACE Boost::headers $<COMPILE_ONLY:CUDA::toolkit>)

add_library(coop_headers INTERFACE)
add_library(coop::headers ALIAS coop_headers)
target_link_libraries(coop_headers INTERFACE coop_layers CUDA::cudart_static)

add_library(coop STATIC backends/coop/backends/any_of/precompiled.cu backends/coop/backends/device_topk/precompiled.cu)
add_library(coop::coop ALIAS coop)
target_link_libraries(coop PUBLIC coop::headers)
target_compile_options(coop PRIVATE $<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:--compress-mode=size>)
# One object for each width of key, so that they compile side by side, and a program links only those that it uses.
foreach(bytes IN ITEMS 1 2 4 8 16)
  set(source "${PROJECT_BINARY_DIR}/coop.sources/sorts_${bytes}.cu")
  file(CONFIGURE OUTPUT "${source}" CONTENT
       "#define COOP_KEY_BYTES ${bytes}\n#include <coop/backends/device_sort/precompiled.cu>\n")
  target_sources(coop PRIVATE "${source}")
endforeach()
if(COOP_MODULE)
  target_sources(coop PUBLIC FILE_SET CXX_MODULES BASE_DIRS modules FILES modules/coop.cppm)
endif()

# Adds `sources` to `target` as C++, and returns the files that stand for them. CMake gives a file one language in a
# folder, so each is reached through a file that includes it.
function(coop_add_as_cxx target result)
  set(wrappers)
  foreach(source IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(GET source FILENAME name)
    string(SHA1 digest "${source}")
    string(SUBSTRING "${digest}" 0 6 digest)
    set(wrapper "${CMAKE_CURRENT_BINARY_DIR}/${target}.sources/${name}.${digest}.cpp")
    file(CONFIGURE OUTPUT "${wrapper}" CONTENT "#include \"@source@\"  // NOLINT(bugprone-suspicious-include)\n" @ONLY)
    list(APPEND wrappers "${wrapper}")
  endforeach()
  target_sources(${target} PRIVATE ${wrappers})
  set(${result} ${wrappers} PARENT_SCOPE)
endfunction()
