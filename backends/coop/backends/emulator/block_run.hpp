// One block on the emulator: its threads, and the meetings of its warps and of the whole block.
#pragma once

#include <cstdint>
#include <functional>
#include <random>
#include <string>
#include <vector>

#include <boost/context/fiber.hpp>

#include <coop/backends/emulator/scheduler.hpp>

namespace coop::emulator {

uint3 index_in(dim3 shape, std::uint64_t rank);
std::string text_of(uint3 index);

class block_run {
 public:
  /// `slot` tells it from the blocks that run beside it.
  block_run(int slot, int size, std::mt19937_64& random, const std::function<void()>& body);
  ~block_run() { std::construct_at(&scheduler_); }
  block_run(const block_run&) = delete;
  block_run& operator=(const block_run&) = delete;

  /// Runs for at most `switches`, or until no thread can go on or one has failed. False if none could run at all.
  bool run(std::uint64_t switches);

  [[nodiscard]] bool is_finished() const { return living_ == 0; }
  /// The report of a failure, or an empty string.
  [[nodiscard]] const std::string& failure() const { return report_; }
  /// What keeps an unfinished block from going on.
  [[nodiscard]] std::string describe_waiting() const;

  // For the running thread. See scheduler.hpp.
  std::uint64_t meet_lanes(std::uint32_t mask, const warp_operation& operation, std::uint64_t value, int argument);
  int meet_block(bool flag, std::source_location barrier);
  void wait_until(const char* what, const std::function<bool()>& holds);
  void yield() { scheduler_ = std::move(scheduler_).resume(); }
  [[noreturn]] void fail(const std::string& what);
  [[nodiscard]] int lane() const;

 private:
  struct thread_state {
    boost::context::fiber fiber;
    uint3 index{};
    // What it waits for, and what it got.
    const warp_operation* operation = nullptr;
    std::uint32_t mask = 0;
    int argument = 0;
    std::uint64_t result = 0;

    thread_state() = default;
    thread_state(const thread_state&) = delete;
    thread_state& operator=(const thread_state&) = delete;
    ~thread_state() { std::construct_at(&fiber); }
  };

  /// Sets of lanes.
  struct warp_state {
    std::uint32_t alive = 0;
    std::uint32_t runnable = 0;
    std::uint32_t in_operation = 0;
    meeting brought{};
  };

  struct sleeper {
    int rank;
    const char* what;
    const std::function<bool()>* holds;
  };

  thread_state& self() { return threads_[current_]; }
  warp_state& warp();
  [[nodiscard]] std::uint32_t own_bit() const { return 1U << lane(); }
  bool pick_thread();
  void wake_sleepers();
  void complete_meeting(int waiter);
  void leave();

  std::mt19937_64& random_;
  std::vector<thread_state> threads_;
  std::vector<warp_state> warps_;
  std::vector<sleeper> sleepers_;
  boost::context::fiber scheduler_;
  int current_ = 0;
  int living_;
  std::source_location barrier_;
  std::size_t at_barrier_ = 0;
  std::size_t flags_ = 0;
  std::string report_;
};

}  // namespace coop::emulator
