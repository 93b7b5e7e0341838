// `import coop;`: the same headers, as a module.
module;

#if defined(__CUDA__)
#include <__clang_cuda_runtime_wrapper.h>
#endif

#include <coop/module/outside_headers.hpp>

export module coop;

export extern "C++" {
#include "coop/module/contents.hpp"
}
