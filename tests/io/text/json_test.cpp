#include <nlohmann/json.hpp>

#include <berth/io/text/detail/json_node.hpp>
#include <berth/io/text/detail/json_text.hpp>

#include "helpers/checks.hpp"

namespace berth::detail {
namespace {

const std::string json_file = "f.json";

void check_bad_json(const std::string& text, std::initializer_list<std::string_view> phrases) {
  test::check_refusal([&] { return parse_json(text, json_file); }, phrases);
}

TEST_CASE("comments are ordinary, and each slip in JSON is pointed at") {
  CHECK(parse_json("// a\n{\"a\": /* b */ \"//\"}", json_file)["a"] == "//");
  check_bad_json("{\"a\": [{\"b\": 1, \"b\": 2}]}", {"f.json: /a/0/b", "duplicate key 'b'"});
  check_bad_json("{\"a\": 1,  // why, then\n}", {"line 1, column 8", "trailing comma"});
  check_bad_json("{\n  \"a\": [1, 2,]}", {"line 2, column 13", "trailing comma"});
  check_bad_json("{\n  \"a\": 1\n  \"b\": 2}", {"line 3", "not valid JSON"});
  check_bad_json("{“a”: 1}", {"straight double quotes"});
  check_bad_json("{\"a\": 1e999}", {"line 1", "overflow"});
  check_bad_json("{\n  \"a\": NaN\n}", {"line 2", "at '\"a\": NaN'"});
  check_bad_json(" \n", {"empty"});
  check_bad_json(std::string(100000, '['), {"nested deeper than the limit"});
}

TEST_CASE("a quantity may carry its unit in each of the format's ways") {
  const auto vector_of = [](const char* text) {
    return JsonNode(parse_json(text, json_file), json_file).vector(dimension::length);
  };
  const Vector3d expected(0.3048, 0, -0.6096);
  CHECK(vector_of(R"({"value": [1, 0, -2], "unit": "ft"})") == expected);
  CHECK(vector_of(R"(["1 ft", 0, {"value": -2, "unit": "ft"}])") == expected);
  CHECK(vector_of(R"(["1ft", "0 km", "-2e0 ft"])") == expected);
  test::check_refusal([&] { return vector_of(R"({"value": ["1 m", 0, 0], "unit": "ft"})"); },
                      {"/value/0", "bare number"});
  test::check_refusal([&] { return vector_of(R"(["1,5 m", 0, 0])"); }, {"/0", "must be a number"});
  test::check_refusal([&] { return vector_of(R"(["1e308 km", 0, 0])"); }, {"finite"});
  test::check_refusal([&] { return vector_of("[1, 2]"); }, {"[1,2] must be an array of 3 numbers"});
}

TEST_CASE("the five forms of a rotation agree") {
  // A third of a turn about (1, 1, 1) takes x to y.
  for (const char* text :
       {R"({"quaternion": [0.5, 0.5, 0.5, 0.5]})", R"({"matrix": [[0, 0, 1], [1, 0, 0], [0, 1, 0]]})",
        R"({"euler": "zyx", "angles": {"value": [90, 0, 90], "unit": "deg"}})",
        R"({"axis": [2, 2, 2], "angle": "120 deg"})",
        R"({"rotation_vector": [1.2091995761561452, 1.2091995761561452, 1.2091995761561452]})"}) {
    const Rotationd rotation = JsonNode(parse_json(text, json_file), json_file).rotation();
    CHECK(test::gap(rotation * Vector3d(1, 2, 3), Vector3d(3, 1, 2)) < 4e-15);
  }
}

}  // namespace
}  // namespace berth::detail
