#include <algorithm>
#include <bit>
#include <cstdlib>
#include <format>
#include <string_view>

#include <boost/context/protected_fixedsize_stack.hpp>

#include <coop/backends/emulator/block_run.hpp>
#include <coop/registry/team.hpp>

namespace coop::emulator {
namespace {

namespace context = boost::context;

/// Twice the most local memory that a CUDA thread can have.
constexpr std::size_t stack_bytes = std::size_t{1} << 20U;

/// Each thread of the blocks that run together keeps its stack for good, so a fiber that cannot be unwound can simply
/// be forgotten.
struct kept_stack {
  static inline std::vector<context::stack_context> stacks;
  std::size_t rank;

  [[nodiscard]] context::stack_context allocate() const {
    while (stacks.size() <= rank) stacks.push_back(context::protected_fixedsize_stack{stack_bytes}.allocate());
    return stacks[rank];
  }
  static void deallocate(context::stack_context& /*stack*/) {}
};

std::string text_of(std::source_location site) { return std::format("{}:{}", site.file_name(), site.line()); }

}  // namespace

uint3 index_in(dim3 shape, std::uint64_t rank) {
  return {static_cast<unsigned>(rank % shape.x), static_cast<unsigned>(rank / shape.x % shape.y),
          static_cast<unsigned>(rank / shape.x / shape.y)};
}

std::string text_of(uint3 index) { return std::format("({}, {}, {})", index.x, index.y, index.z); }

bool is_local(const void* address) {
  return std::ranges::any_of(kept_stack::stacks, [&](const context::stack_context& stack) {
    return address < stack.sp && address >= static_cast<const char*>(stack.sp) - stack.size;
  });
}

block_run::block_run(int slot, int size, std::mt19937_64& random, const std::function<void()>& body)
    : random_{random}, threads_(size), warps_((size + warp_size - 1) / warp_size), living_{size} {
  for (int rank = 0; rank < size; ++rank) {
    threads_[rank].index = index_in(blockDim, rank);
    threads_[rank].fiber = {std::allocator_arg, kept_stack{static_cast<std::size_t>((slot * size) + rank)},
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

bool block_run::run(std::uint64_t switches) {
  std::uint64_t done = 0;
  for (; done < switches && report_.empty(); ++done) {
    if (!pick_thread()) {
      wake_sleepers();
      if (!pick_thread()) break;
    }
    threadIdx = self().index;
    self().fiber = std::move(self().fiber).resume();
  }
  return done != 0;
}

std::uint64_t block_run::meet_lanes(std::uint32_t mask, const warp_operation& operation, std::uint64_t value,
                                    int argument) {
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

int block_run::meet_block(bool flag, std::source_location barrier) {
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

void block_run::wait_until(const char* what, const std::function<bool()>& holds) {
  yield();
  while (!holds()) {
    sleepers_.push_back({current_, what, &holds});
    warp().runnable &= ~own_bit();
    yield();
  }
}

void block_run::wake_sleepers() {
  std::erase_if(sleepers_, [&](const sleeper& each) {
    const bool wakes = (*each.holds)();
    if (wakes) warps_[each.rank / warp_size].runnable |= 1U << (each.rank % warp_size);
    return wakes;
  });
}

void block_run::fail(const std::string& what) {
  report_ = "thread " + text_of(threadIdx) + ": " + what;
  yield();
  std::abort();  // The scheduler never resumes a failed block.
}

int block_run::lane() const { return current_ % warp_size; }
block_run::warp_state& block_run::warp() { return warps_[current_ / warp_size]; }

/// Mostly stays with one warp, so that warps drift as far apart as their barriers allow.
bool block_run::pick_thread() {
  constexpr unsigned mean_burst = 1024;
  const std::uint64_t dice = random_();
  if (dice % mean_burst == 0) wake_sleepers();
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
void block_run::complete_meeting(int waiter) {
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

void block_run::leave() {
  --living_;
  warp().alive &= ~own_bit();
  warp().runnable &= ~own_bit();
  for (int waiter = 0; waiter < warp_size; ++waiter) {
    if (((warp().in_operation >> waiter) & 1U) != 0) complete_meeting(waiter);
  }
}

std::string block_run::describe_waiting() const {
  for (std::size_t index = 0; index < warps_.size(); ++index) {
    if (warps_[index].in_operation == 0) continue;
    const thread_state& stuck = threads_[(index * warp_size) + std::countr_zero(warps_[index].in_operation)];
    return std::format("thread {}: divergent mask: not all lanes of {:#010x} reach its {} with that mask",
                       text_of(stuck.index), stuck.mask, stuck.operation->name);
  }
  if (!sleepers_.empty()) {
    return std::format("thread {}: it waits forever for {}", text_of(threads_[sleepers_[0].rank].index),
                       sleepers_[0].what);
  }
  return std::format("divergent barrier: only {} of {} threads reach {}", at_barrier_, threads_.size(),
                     text_of(barrier_));
}

}  // namespace coop::emulator
