#include <algorithm>
#include <bit>
#include <cstdlib>
#include <format>
#include <mutex>
#include <numeric>
#include <random>
#include <string_view>
#include <vector>

#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>

#include <coop/backends/emulator/fault_guard.hpp>
#include <coop/backends/emulator/memory.hpp>
#include <coop/backends/emulator/scheduler.hpp>
#include <coop/registry/error.hpp>
#include <coop/registry/registry.hpp>

namespace coop::emulator {
namespace {

namespace context = boost::context;

/// Twice the most local memory that a CUDA thread can have.
constexpr std::size_t stack_bytes = std::size_t{1} << 20U;

/// Each thread rank keeps its stack for good, so a fiber that cannot be unwound can simply be forgotten.
struct kept_stack {
  static inline std::vector<context::stack_context> stacks;
  std::size_t rank;

  [[nodiscard]] context::stack_context allocate() const {
    while (stacks.size() <= rank) stacks.push_back(context::protected_fixedsize_stack{stack_bytes}.allocate());
    return stacks[rank];
  }
  static void deallocate(context::stack_context& /*stack*/) {}
};

struct thread_state {
  context::fiber fiber;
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

std::uint64_t first_seed() {
  const char* text = std::getenv("COOP_SEED");  // NOLINT(concurrency-mt-unsafe): read once, before main
  return text == nullptr ? 0 : std::strtoull(text, nullptr, 10);
}

std::mutex launch_mutex;
std::uint64_t seed = first_seed();
std::mt19937_64 random{seed};

uint3 index_in(dim3 shape, std::uint64_t rank) {
  return {static_cast<unsigned>(rank % shape.x), static_cast<unsigned>(rank / shape.x % shape.y),
          static_cast<unsigned>(rank / shape.x / shape.y)};
}

std::string text_of(uint3 index) { return std::format("({}, {}, {})", index.x, index.y, index.z); }
std::string text_of(std::source_location site) { return std::format("{}:{}", site.file_name(), site.line()); }

class block_run {
 public:
  block_run(int size, const std::function<void()>& body) : threads_(size), warps_((size + warp_size - 1) / warp_size) {
    for (int rank = 0; rank < size; ++rank) {
      threads_[rank].index = index_in(blockDim, rank);
      threads_[rank].fiber = {std::allocator_arg, kept_stack{static_cast<std::size_t>(rank)},
                              [this, &body](context::fiber&& scheduler) {
                                scheduler_ = std::move(scheduler);
                                body();
                                leave();
                                return std::move(scheduler_);
                              }};
      warp_state& warp = warps_[rank / warp_size];
      warp.runnable = warp.alive |= 1U << (rank % warp_size);
    }
  }

  ~block_run() { std::construct_at(&scheduler_); }
  block_run(const block_run&) = delete;
  block_run& operator=(const block_run&) = delete;

  /// Runs until every thread has returned, and gives the report of a failure or an empty string.
  std::string run() {
    while (report_.empty() && pick_thread()) {
      threadIdx = self().index;
      self().fiber = std::move(self().fiber).resume();
    }
    return report_.empty() ? describe_waiting() : report_;
  }

  std::uint64_t meet_lanes(std::uint32_t mask, const warp_operation& operation, std::uint64_t value, int argument) {
    if ((mask & own_bit()) == 0) fail(std::format("its lane is not in the mask {:#010x} of {}", mask, operation.name));
    self().operation = &operation;
    self().mask = mask;
    self().argument = argument;
    warp().brought.values[lane()] = value;
    warp().in_operation |= own_bit();
    warp().runnable &= ~own_bit();
    complete_meeting(lane());
    yield();
    return self().result;
  }

  int meet_block(bool flag, std::source_location barrier) {
    if (at_barrier_ == 0) barrier_ = barrier;
    if (barrier.line() != barrier_.line() || std::string_view{barrier.file_name()} != barrier_.file_name()) {
      fail("divergent barrier: it is at " + text_of(barrier) + " while others wait at " + text_of(barrier_));
    }
    flags_ += flag ? 1 : 0;
    warp().runnable &= ~own_bit();
    if (++at_barrier_ == threads_.size()) {
      for (warp_state& each : warps_) each.runnable = each.alive;
      for (thread_state& each : threads_) each.result = flags_;
      at_barrier_ = flags_ = 0;
    }
    yield();
    return static_cast<int>(self().result);
  }

  void yield() { scheduler_ = std::move(scheduler_).resume(); }

  [[noreturn]] void fail(const std::string& what) {
    report_ = "thread " + text_of(threadIdx) + ": " + what;
    yield();
    std::abort();  // The scheduler never resumes a failed block.
  }

  [[nodiscard]] int lane() const { return current_ % warp_size; }

 private:
  thread_state& self() { return threads_[current_]; }
  warp_state& warp() { return warps_[current_ / warp_size]; }
  [[nodiscard]] std::uint32_t own_bit() const { return 1U << lane(); }

  /// Mostly stays with one warp, so that warps drift as far apart as their barriers allow.
  bool pick_thread() {
    constexpr unsigned mean_burst = 1024;
    const std::uint64_t dice = random();
    std::size_t first = current_ / warp_size;
    if (warps_[first].runnable == 0 || dice % mean_burst == 0) first = (dice >> 32U) % warps_.size();
    for (std::size_t step = 0; step < warps_.size(); ++step) {
      const std::size_t index = first + step - (first + step < warps_.size() ? 0 : warps_.size());
      if (warps_[index].runnable == 0) continue;
      const auto start = static_cast<int>((dice >> 16U) % warp_size);
      const int picked = (start + std::countr_zero(std::rotr(warps_[index].runnable, start))) % warp_size;
      current_ = (static_cast<int>(index) * warp_size) + picked;
      return true;
    }
    return false;
  }

  /// Releases the operation that `waiter` is in, if every living lane of its mask is in the same one.
  void complete_meeting(int waiter) {
    thread_state* lanes = &threads_[current_ - lane()];
    const thread_state& first = lanes[waiter];
    const std::uint32_t expected = first.mask & warp().alive;
    if ((expected & ~warp().in_operation) != 0) return;
    for (std::uint32_t rest = expected; rest != 0; rest &= rest - 1) {
      const thread_state& other = lanes[std::countr_zero(rest)];
      if (other.mask != first.mask || other.operation != first.operation) return;
    }
    warp().brought.present = expected;
    for (std::uint32_t rest = expected; rest != 0; rest &= rest - 1) {
      thread_state& member = lanes[std::countr_zero(rest)];
      member.result = member.operation->result(warp().brought, member.argument);
    }
    warp().in_operation &= ~expected;
    warp().runnable |= expected;
  }

  void leave() {
    warp().alive &= ~own_bit();
    warp().runnable &= ~own_bit();
    for (int waiter = 0; waiter < warp_size; ++waiter) {
      if (((warp().in_operation >> waiter) & 1U) != 0) complete_meeting(waiter);
    }
  }

  [[nodiscard]] std::string describe_waiting() const {
    for (std::size_t index = 0; index < warps_.size(); ++index) {
      if (warps_[index].in_operation == 0) continue;
      const thread_state& stuck = threads_[(index * warp_size) + std::countr_zero(warps_[index].in_operation)];
      return std::format("thread {}: divergent mask: not all lanes of {:#010x} reach its {} with that mask",
                         text_of(stuck.index), stuck.mask, stuck.operation->name);
    }
    if (at_barrier_ == 0) return {};
    return std::format("divergent barrier: only {} of {} threads reach {}", at_barrier_, threads_.size(),
                       text_of(barrier_));
  }

  std::vector<thread_state> threads_;
  std::vector<warp_state> warps_;
  context::fiber scheduler_;
  int current_ = 0;
  std::source_location barrier_;
  std::size_t at_barrier_ = 0;
  std::size_t flags_ = 0;
  std::string report_;
};

block_run* running = nullptr;

std::string run_block(int size, std::size_t shared_bytes, const std::function<void()>& thread) {
  begin_block(shared_bytes, random());
  block_run block{size, thread};
  running = &block;
  std::string report;
  if (const auto fault = run_guarded([&] { report = block.run(); })) {
    report = "thread " + text_of(threadIdx) + ": out-of-bounds access at " + locate(*fault);
  }
  running = nullptr;
  if (report.empty() && static_shared_bytes() > coop::static_shared_bytes) {
    report =
        std::format("automatic scratch adds up to {} bytes, more than a kernel can declare; share one temp_storage",
                    static_shared_bytes());
  }
  return report;
}

}  // namespace

void run_grid(dim3 blocks, dim3 threads, std::size_t shared_bytes, const std::function<void()>& thread) {
  const std::uint64_t block_size = std::uint64_t{threads.x} * threads.y * threads.z;
  std::vector<std::uint64_t> block_ranks(std::uint64_t{blocks.x} * blocks.y * blocks.z);
  if (block_ranks.empty() || block_size == 0 || block_size > max_block_threads) {
    throw error{"coop: could not launch a kernel: it needs at least one block, of 1 to 1024 threads"};
  }

  const std::scoped_lock lock{launch_mutex};
  gridDim = blocks;
  blockDim = threads;
  std::iota(block_ranks.begin(), block_ranks.end(), 0);
  std::ranges::shuffle(block_ranks, random);

  std::string report;
  for (const std::uint64_t rank : block_ranks) {
    blockIdx = index_in(blocks, rank);
    report = run_block(static_cast<int>(block_size), shared_bytes, thread);
    if (report.empty()) continue;
    report = std::format("block {}, {}", text_of(blockIdx), report);
    break;
  }
  if (const auto stray = find_stray_write(); stray && report.empty()) report = "out-of-bounds write at " + *stray;
  if (!report.empty()) throw error{std::format("coop emulator (seed {}): {}", seed, report)};
}

void set_seed(std::uint64_t new_seed) {
  const std::scoped_lock lock{launch_mutex};
  seed = new_seed;
  random.seed(seed);
}

std::uint64_t meet_lanes(std::uint32_t mask, const warp_operation& operation, std::uint64_t value, int argument) {
  return running->meet_lanes(mask, operation, value, argument);
}
int meet_block(bool flag, std::source_location barrier) { return running->meet_block(flag, barrier); }
void yield() { running->yield(); }
void fail(const std::string& what) { running->fail(what); }
int lane() { return running->lane(); }
std::uint64_t poison() { return random(); }

bool is_local(const void* address) {
  return std::ranges::any_of(kept_stack::stacks, [&](const context::stack_context& stack) {
    return address < stack.sp && address >= static_cast<const char*>(stack.sp) - stack.size;
  });
}

}  // namespace coop::emulator
