#include <csetjmp>
#include <csignal>
#include <vector>

#include <coop/backends/emulator/fault_guard.hpp>

namespace coop::emulator {
namespace {

thread_local sigjmp_buf* escape = nullptr;
thread_local const void* fault_address = nullptr;
struct sigaction previous_action;

void on_fault(int signal, siginfo_t* info, void* /*context*/) {
  if (escape == nullptr) {
    // Another host thread's fault: let it happen again, under the handler that was there before.
    sigaction(signal, &previous_action, nullptr);
    return;
  }
  fault_address = info->si_addr;
  siglongjmp(*escape, 1);
}

/// The handler gets a stack of its own, since the fault may be a fiber's overflow.
class handler_stack {
 public:
  handler_stack() {
    static thread_local std::vector<char> memory(std::size_t{64} * 1024);
    const stack_t stack{.ss_sp = memory.data(), .ss_flags = 0, .ss_size = memory.size()};
    sigaltstack(&stack, &previous_);
  }

  ~handler_stack() {
    escape = nullptr;
    sigaltstack(&previous_, nullptr);
  }

  handler_stack(const handler_stack&) = delete;
  handler_stack& operator=(const handler_stack&) = delete;

 private:
  stack_t previous_{};
};

}  // namespace

fault_handler::fault_handler() {
  struct sigaction action{};
  action.sa_sigaction = on_fault;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigaction(SIGSEGV, &action, &previous_action);
}

fault_handler::~fault_handler() { sigaction(SIGSEGV, &previous_action, nullptr); }

std::optional<const void*> run_guarded(const std::function<void()>& work) {
  const handler_stack stack;
  sigjmp_buf here;
  if (sigsetjmp(here, 1) != 0) return fault_address;
  escape = &here;
  work();
  return std::nullopt;
}

}  // namespace coop::emulator
