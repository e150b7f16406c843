#include <cstring>

#include <berth/io/parts/detail/mesh_file.hpp>

#include "helpers/checks.hpp"
#include "helpers/files.hpp"

namespace berth::test {
namespace {

constexpr float tetrahedron_corners[4][9] = {
    {0, 0, 0, 0, 1, 0, 1, 0, 0}, {0, 0, 0, 1, 0, 0, 0, 0, 1}, {0, 0, 0, 0, 0, 1, 0, 1, 0}, {1, 0, 0, 0, 1, 0, 0, 0, 1}};

std::string binary_tetrahedron() {
  std::string bytes = "solid, says the header";
  bytes.resize(84 + 4 * 50);
  bytes[80] = 4;
  for (std::size_t i = 0; i < 4; ++i) std::memcpy(&bytes[84 + 50 * i + 12], tetrahedron_corners[i], 36);
  return bytes;
}

std::string text_tetrahedron() {
  std::string text = "SOLID my part\r\n";
  for (const auto& corners : tetrahedron_corners) {
    text += "  facet normal nan nan nan\r\n\touter loop";
    for (int i = 0; i < 9; ++i) text += (i % 3 == 0 ? "\r\n vertex " : " ") + std::to_string(corners[i]);
    text += "\r\n endloop\r\n endfacet\r\n";
  }
  return text + "endsolid";
}

double volume_of(const Mesh& mesh) { return measure_solid(mesh).unit_density.mass; }

const std::string obj_vertices = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n";

TEST_CASE("STL is read as text, and as binary even if its header starts with 'solid'") {
  for (const std::string& bytes : {binary_tetrahedron(), binary_tetrahedron() + "\n", text_tetrahedron()}) {
    CHECK(volume_of(detail::parse_stl(bytes, "a.stl")) == doctest::Approx(1.0 / 6).epsilon(1e-15));
  }
}

TEST_CASE("an STL that is cut short anywhere is refused") {
  for (const std::string& whole : {binary_tetrahedron(), text_tetrahedron()}) {
    for (std::size_t size = 1; size < whole.size(); ++size) {
      check_refusal([&] { return detail::parse_stl(whole.substr(0, size), "a.stl"); }, {"a.stl"});
    }
  }
  check_refusal([] { return detail::parse_stl(binary_tetrahedron().substr(0, 234), "a.stl"); },
                {"4 triangles has 284 bytes", "cut short"});
  check_refusal([] { return detail::parse_stl("solid\nfacet\nouter loop\nvertex 1,5 0 0", "a.stl"); },
                {"line 4", "'1,5'"});
}

TEST_CASE("OBJ keeps double precision, and takes each form of index") {
  const std::string text =
      "# far away\nmtllib none.mtl\no part\nf 1 3 2\nv 1000000.1 0 0\nv 1000001.1 0 0 1\nv 1000000.1 1 0\n"
      "v 1000000.1 0 1 0.5 0.5 0.5\ng side\nf 1/1 2/2 4/3 # a remark\nf -4//1 -1//1 \\\n -2//1\nf 2/1/1 3/1/1 4/1/1";
  const MassPropertiesd found = measure_solid(detail::parse_obj(text, "a.obj")).unit_density;
  CHECK(gap(found.center, Vector3d(1000000.35, 0.25, 0.25)) < 1e-9);
}

TEST_CASE("a damaged OBJ is refused at its line") {
  const auto refuses = [](const std::string& line, std::string_view phrase) {
    check_refusal([&] { return detail::parse_obj(obj_vertices + line, "a.obj"); }, {"a.obj: line 5", phrase});
  };
  refuses("v 1,5 0 0", "'1,5'");
  refuses("v 1 0", "three coordinates");
  refuses("f 1 2", "at least three");
  refuses("f 1 2 0", "'0'");
  refuses("f 1 2 -5", "'-5'");
  refuses("f 1 2 3x", "'3x'");
  refuses("f 1 2 5", "names vertex 5, but the file has 4");
  refuses("surf 0 1 0 1 1 2 3 4", "as polygons");
}

TEST_CASE("meshes from other programs have the volumes that trimesh gives") {
  const auto folder = shared_path("formats/mesh");
  if (!folder) return;
  const auto volume = [&](const char* name) { return detail::read_mesh_file(*folder / name, false).measure_at(1); };
  CHECK(volume("two_objects_mixed_case_names.stl") == doctest::Approx(2).epsilon(1e-14));
  CHECK(volume("plate_holes.STL") == doctest::Approx(767362.11).epsilon(1e-8));
  CHECK(volume("negative_indices.obj") == doctest::Approx(8).epsilon(1e-14));
}

}  // namespace
}  // namespace berth::test
