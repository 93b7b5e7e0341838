// The demo's reader: files as people save them read like a clean one, and a bad line is named.
#include "../../examples/demo/edge_list.hpp"

#include <sstream>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

using Catch::Matchers::StartsWith;
using namespace std::string_literals;

namespace {

std::vector<demo::edge> read(const std::string& text) {
  std::istringstream in{text};
  return demo::read_edges(in, "graph");
}

}  // namespace

TEST_CASE("an edge list reads the same however it was saved") {
  const std::vector<demo::edge> expected{{.target = 2, .source = 1},
                                         {.target = 0, .source = 18'446'744'073'709'551'615U}};
  for (const std::string first_line : {"1 2\n", "1\t2\r\n", "\uFEFF1,2\n", "  1 , 2  \n\n,,\n", "1;2;0.5\n",
                                       "\"1\",\"2\"\n", "# 3 4\n% 5\n1 2 heavy 9\n", "1 2# note\n"}) {
    CAPTURE(first_line);
    CHECK(read(first_line + "18446744073709551615 0") == expected);
  }
}

TEST_CASE("a bad line in an edge list is named") {
  CHECK_THROWS_WITH(read("1 2\n\n3\n"), "graph, line 3: the target is missing");
  CHECK_THROWS_WITH(read("1,,2\n"), "graph, line 1: the target is missing");
  CHECK_THROWS_WITH(read("from,to\n"), StartsWith("graph, line 1: the source 'from' is not a whole number"));
  for (const std::string target : {"-2", "2.5", "2x", "18446744073709551616"}) {
    CHECK_THROWS_WITH(read("# ok\r\n1 " + target), StartsWith("graph, line 2: the target '" + target + "'"));
  }
  CHECK_THROWS_WITH(read("30\t1,412\n"), StartsWith("graph, line 1: a comma here could mark thousands"));
  CHECK_THROWS_WITH(read("1,412 30\n"), StartsWith("graph, line 1: a comma here could mark thousands"));
  CHECK_THROWS_WITH(read("1,2\n#REF!,3\n"), "graph, line 2: the source is a spreadsheet error");
  CHECK_THROWS_WITH(read("1 2\r3 4\r"), StartsWith("graph, line 1: lines end in CR alone"));
  CHECK_THROWS_WITH(read("\xFF\xFE"
                         "1\0 \0"s),
                    StartsWith("graph, line 1: this is not UTF-8"));
}
