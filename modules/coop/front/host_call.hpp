// What every host call does before its provider runs: check the arguments and find scratch.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <coop/backends/device_team.hpp>
#include <coop/device.hpp>
#include <coop/front/device_ranges.hpp>
#include <coop/registry/device_count.hpp>

namespace coop::detail {

/// One call on `count` items. It throws `coop::error` for a bad argument before anything is enqueued.
class host_call {
 public:
  host_call(const char* operation, const device& gpu, std::size_t count)
      : operation_{operation}, gpu_{gpu}, count_{count} {}

  [[nodiscard]] cudaStream_t stream() const { return gpu_.stream(); }
  [[nodiscard]] std::size_t count() const { return count_; }

  template <class... Options>
  device_count count_in(const Options&... options) {
    device_count items{static_cast<std::int64_t>(count_)};
    if constexpr (option_set<Options...>::template has<option_kind::stored_count>) {
      items.stored = find_option<option_kind::stored_count>(options...).count;
      reads_integers("valid_items", items.stored, 1);
    }
    return items;
  }

  void reads_integers(const char* name, const stored_integers& integers, std::size_t count) {
    if (integers.is_wide) {
      add(name, static_cast<const std::uint64_t*>(integers.first), count, nullptr);
    } else {
      add(name, static_cast<const std::uint32_t*>(integers.first), count, nullptr);
    }
  }

  /// By default, a call has work if it has items.
  void has_work_if(bool has_work) { has_work_ = has_work; }

  /// The outputs are not the inputs in another order: they have `count` items, and memory of their own.
  void gives(std::size_t count) {
    results_ = count;
    has_work_ = count != 0;
  }

  template <class Input>
  void reads(const char* name, Input& input) {
    if constexpr (device_range<Input>) {
      if (size_of(input) != count_) refuse_size(name, size_of(input));
      add(name, detail::first_of(input), count_, nullptr);
    }
  }

  /// An output, which may be the very same memory as the input called `twin`.
  template <class Output>
  void writes(const char* name, Output& output, const char* twin) {
    if constexpr (device_range<Output>) {
      const std::size_t size = size_of(output);
      if (results_ && size < *results_)
        refuse(std::string{name} + " has " + std::to_string(size) + " items for " + std::to_string(*results_) +
               " results");
      if (!results_ && size < count_) refuse_size(name, size);
      add(name, detail::first_of(output), results_.value_or(count_), results_ ? "" : twin);
    }
  }

  /// An output of one item, which is written even if there are no others.
  template <class Output>
  void answers_in(const char* name, Output& output) {
    if (size_of(output) == 0) refuse(std::string{name} + " is empty");
    add(name, detail::first_of(output), 1, "");
    has_work_ = true;
  }

  [[noreturn]] void refuse(const std::string& why) const {
    throw error{"coop: " + std::string{operation_} + ": " + why};
  }

  template <class Problem, class... Options>
  void solve(Problem& problem, const Options&... options) {
    const auto solution = has_work_ ? solution_for(problem) : device_solution<Problem>{};
    // Scratch may come at any alignment, so ask for enough to align it.
    const std::size_t bytes = solution.scratch_bytes == 0 ? 0 : solution.scratch_bytes + device_scratch_alignment;
    const auto run = [&](void* memory) {
      std::size_t space = bytes;
      memory = bytes == 0 ? nullptr : std::align(device_scratch_alignment, solution.scratch_bytes, memory, space);
      if (has_work_) solution.run(problem, static_cast<std::byte*>(memory));
    };
    supply(find_option<option_kind::scratch>(options..., gpu_), bytes, run);
  }

 private:
  struct extent {
    const char* name;
    const std::byte* begin;
    const std::byte* end;
    const char* twin;  ///< Null for an input.
  };

  template <class Range>
  static std::size_t size_of(Range& range) {
    return static_cast<std::size_t>(std::size(range));
  }

  [[noreturn]] void refuse_size(const char* name, std::size_t size) const {
    refuse(std::string{name} + " has " + std::to_string(size) + " items for " + std::to_string(count_) + " keys");
  }

  template <class Iterator>
  void add(const char* name, const Iterator& first, std::size_t count, const char* twin) {
    if constexpr (std::is_pointer_v<Iterator>) {
      if (count == 0) return;
      if (count > PTRDIFF_MAX / sizeof(*first)) refuse(std::string{name} + " is larger than any memory");
      if (reinterpret_cast<std::uintptr_t>(first) % alignof(std::remove_pointer_t<Iterator>) != 0) {
        refuse(std::string{name} + " is not aligned for its type");
      }
      const auto* begin = reinterpret_cast<const std::byte*>(first);
      extents_.push_back({name, begin, begin + (count * sizeof(*first)), twin});
    }
  }

  void check_memory() const {
    for (const extent& one : extents_) {
      if (!hardware::is_reachable(one.begin, stream()) || !hardware::is_reachable(one.end - 1, stream())) {
        refuse(std::string{one.name} + " is not in memory that this GPU can reach");
      }
      if (one.twin == nullptr) continue;
      for (const extent& other : extents_) {
        const bool in_place = std::string_view{one.twin} == other.name && one.begin == other.begin;
        if (&one != &other && !in_place && one.begin < other.end && other.begin < one.end) {
          refuse(std::string{one.name} + " overlaps " + other.name);
        }
      }
    }
  }

  template <class Run>
  void supply(const scratch_size& query, std::size_t bytes, Run /*run*/) const {
    *query.bytes = bytes;
  }

  template <class Run>
  void supply(const scratch& buffer, std::size_t bytes, Run run) {
    if (buffer.memory.size() < bytes) {
      refuse("scratch has " + std::to_string(buffer.memory.size()) + " bytes, but needs " + std::to_string(bytes));
    }
    if (bytes != 0) extents_.push_back({"scratch", buffer.memory.data(), buffer.memory.data() + bytes, ""});
    check_memory();
    run(buffer.memory.data());
  }

  template <class Run>
  void supply(const device& gpu, std::size_t bytes, Run run) const {
    check_memory();
    const auto deallocate = [&](void* memory) { gpu.deallocate(memory, bytes); };
    const std::unique_ptr<void, decltype(deallocate)> memory{bytes == 0 ? nullptr : gpu.allocate(bytes), deallocate};
    if (bytes != 0 && !memory) refuse("the memory resource gave no scratch");
    run(memory.get());
  }

  const char* operation_;
  device gpu_;
  std::size_t count_;
  std::optional<std::size_t> results_;
  bool has_work_ = count_ != 0;
  std::vector<extent> extents_;
};

}  // namespace coop::detail
