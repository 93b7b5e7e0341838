// The benchmark's results: a CSV line for each case, and a table of the rows against their targets.
#pragma once

#include <map>
#include <ostream>
#include <string>
#include <vector>

#include "race.hpp"

namespace bench {

/// One case on one input.
struct result {
  std::string row;
  std::string name;
  std::string input;
  column counts_toward;
  double floor_us = 0;
  std::map<std::string, double> median_us;  ///< By contender. Names that start with "coop" are ours.
};

void write_csv(std::ostream& out, const std::vector<result>& results);
void write_summary(std::ostream& out, const std::vector<result>& results);

}  // namespace bench
