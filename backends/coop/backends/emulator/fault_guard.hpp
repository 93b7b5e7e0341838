// Turning a faulting access into a return value.
#pragma once

#include <functional>
#include <optional>

namespace coop::emulator {

/// Runs `work`. If it touches a protected page, abandons it without unwinding and returns the address.
std::optional<const void*> run_guarded(const std::function<void()>& work);

}  // namespace coop::emulator
