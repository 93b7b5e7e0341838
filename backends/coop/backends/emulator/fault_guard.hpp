// Turning a faulting access into a return value.
#pragma once

#include <functional>
#include <optional>

namespace coop::emulator {

/// Catches the process's faults for as long as it lives. There is one at a time.
class fault_handler {
 public:
  fault_handler();
  ~fault_handler();
  fault_handler(const fault_handler&) = delete;
  fault_handler& operator=(const fault_handler&) = delete;
};

/// Runs `work` under a `fault_handler`. If it touches a protected page, abandons it without unwinding and returns the
/// address.
std::optional<const void*> run_guarded(const std::function<void()>& work);

}  // namespace coop::emulator
