// CUDA's keywords for a host compiler. The toolkit's header defines most of them away; these need more.
#pragma once

#include <cmath>
#include <cstdio>

#include <cuda_runtime.h>

// NOLINTBEGIN(bugprone-reserved-identifier)
// A host thread runs one block at a time, so that thread's variables are the block's.
#undef __shared__
#define __shared__ thread_local
#undef __launch_bounds__
#define __launch_bounds__(...)
// NOLINTEND(bugprone-reserved-identifier)
