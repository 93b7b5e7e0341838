#pragma once

#include <stdexcept>

namespace coop {

/// A bad host argument, or a failure that CUDA reported.
class error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace coop
