// What the module exports.
#pragma once

// clang warns of every angled include in a module, and its dependency scanner ignores the flag that turns that off.
#if defined(__clang__)
#pragma clang system_header
#endif

#include <coop/coop.cuh>
#include <coop/testing.cuh>
