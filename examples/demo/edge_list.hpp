// Edge lists: reading one from text, and generating a skewed one.
#pragma once

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <istream>
#include <random>
#include <regex>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace demo {

using vertex = std::uint64_t;

/// With no `operator<`, coop orders it by its fields, so that the edges into a vertex come together.
struct edge {
  vertex target;
  vertex source;
  bool operator==(const edge&) const = default;
};

namespace detail {

inline constexpr std::string_view blanks = " \t\r";

inline void skip(std::string_view& text, std::string_view characters) {
  text.remove_prefix(std::min(text.find_first_not_of(characters), text.size()));
}

/// Takes a field, and the separator after it, off the front of a line.
inline std::string_view take_field(std::string_view& line) {
  std::string_view field = line.substr(0, line.find_first_of(" \t\r,;#"));
  line.remove_prefix(field.size());
  skip(line, blanks);
  if (line.starts_with(',') || line.starts_with(';')) line.remove_prefix(1);
  skip(line, blanks);
  if (field.size() >= 2 && field.front() == '"' && field.back() == '"') field = field.substr(1, field.size() - 2);
  return field;
}

inline vertex take_vertex(std::string_view& line, const std::string& role) {
  const std::string_view field = take_field(line);
  if (field.empty()) throw std::invalid_argument{"the " + role + " is missing"};
  vertex number = 0;
  const auto [end, status] = std::from_chars(field.begin(), field.end(), number);
  if (status != std::errc{} || end != field.end()) {
    throw std::invalid_argument{"the " + role + " '" + std::string{field.substr(0, 40)} +
                                "' is not a whole number from 0 to 2^64 - 1 (a heading needs a # before it)"};
  }
  return number;
}

/// Throws for a line that would otherwise be misread, or blamed for the wrong thing.
inline void refuse_lookalikes(std::string_view line) {
  const auto has_any = [&](std::string_view characters) {
    return line.find_first_of(characters) != std::string_view::npos;
  };
  const auto matches = [&](const std::regex& pattern) {
    return std::regex_search(line.begin(), line.end(), pattern, std::regex_constants::match_continuous);
  };
  static const std::regex spreadsheet_error{R"(#(N/A|[A-Z/0]{3,6}[!?])[ \t,;])"};
  static const std::regex thousands{R"(\d{1,3}(,\d{3})+[ \t;]+\d|\d+[ \t;]+\d{1,3},\d{3})"};

  if (has_any({"\0", 1})) throw std::invalid_argument{"this is not UTF-8 text; save it as that"};
  if (has_any("\r")) throw std::invalid_argument{"lines end in CR alone; use LF or CRLF"};
  if (line.starts_with("%%MatrixMarket")) throw std::invalid_argument{"this is a Matrix Market file, not an edge list"};
  if (line.starts_with('#') && matches(spreadsheet_error))
    throw std::invalid_argument{"the source is a spreadsheet error"};
  if (has_any(",") && has_any(" \t;") && matches(thousands)) {
    throw std::invalid_argument{"a comma here could mark thousands or a column; use one kind of separator"};
  }
}

}  // namespace detail

/// Reads `source target` lines. Throws `std::runtime_error` for a bad line, naming it.
inline std::vector<edge> read_edges(std::istream& in, const std::string& name) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  std::vector<edge> edges;
  std::string text;
  for (std::size_t number = 1; std::getline(in, text); ++number) {
    std::string_view line = text;
    if (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
    line = line.substr(0, line.find_last_not_of(" \t\r,;") + 1);
    detail::skip(line, detail::blanks);
    try {
      detail::refuse_lookalikes(line);
      if (line.empty() || line.starts_with('#') || line.starts_with('%') || line.starts_with("//")) continue;
      const vertex source = detail::take_vertex(line, "source");
      edges.push_back({.target = detail::take_vertex(line, "target"), .source = source});
    } catch (const std::invalid_argument& fault) {
      throw std::runtime_error{name + ", line " + std::to_string(number) + ": " + fault.what()};
    }
  }
  if (in.bad()) throw std::runtime_error{"cannot read " + name};
  return edges;
}

/// A graph in which a few vertices draw most of the edges.
inline std::vector<edge> skewed_edges(std::size_t count, vertex vertices) {
  std::mt19937_64 random;
  std::uniform_real_distribution<double> exponent;
  std::vector<edge> edges(count);
  for (edge& each : edges) {
    each = {.target = static_cast<vertex>(std::pow(vertices, exponent(random))), .source = random() % vertices};
  }
  return edges;
}

}  // namespace demo
