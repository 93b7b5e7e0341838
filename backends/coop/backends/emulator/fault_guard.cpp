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
class installed_handler {
 public:
  installed_handler() {
    const stack_t stack{.ss_sp = stack_.data(), .ss_flags = 0, .ss_size = stack_.size()};
    sigaltstack(&stack, &previous_stack_);
    struct sigaction action{};
    action.sa_sigaction = on_fault;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    sigaction(SIGSEGV, &action, &previous_action);
  }

  ~installed_handler() {
    escape = nullptr;
    sigaction(SIGSEGV, &previous_action, nullptr);
    sigaltstack(&previous_stack_, nullptr);
  }

  installed_handler(const installed_handler&) = delete;
  installed_handler& operator=(const installed_handler&) = delete;

 private:
  std::vector<char> stack_ = std::vector<char>(std::size_t{64} * 1024);
  stack_t previous_stack_{};
};

}  // namespace

std::optional<const void*> run_guarded(const std::function<void()>& work) {
  const installed_handler handler;
  sigjmp_buf here;
  if (sigsetjmp(here, 1) != 0) return fault_address;
  escape = &here;
  work();
  return std::nullopt;
}

}  // namespace coop::emulator
