// How the time of `berth mass` grows with a mesh and with a grid of tiles. Each is the whole process.
#include <array>
#include <cmath>
#include <cstdint>
#include <fstream>
#include <numbers>

#include <bench/harness.hpp>
#include <fmt/core.h>

namespace berth::bench::parts {
namespace {

/// A torus of radii 3 and 1, as a binary STL of two triangles to each of its patches.
std::string write_torus(std::uint32_t around, std::uint32_t across) {
  const std::uint32_t count = 2 * around * across;
  const std::filesystem::path path = scratch_path(fmt::format("torus_{}.stl", count));
  std::ofstream file(path, std::ios::binary);
  const auto put = [&](const auto& value) { file.write(reinterpret_cast<const char*>(&value), sizeof value); };
  const auto corner = [&](std::uint32_t i, std::uint32_t j) {
    const double u = 2 * std::numbers::pi * (i % around) / around, v = 2 * std::numbers::pi * (j % across) / across;
    return std::array{static_cast<float>((3 + std::cos(v)) * std::cos(u)),
                      static_cast<float>((3 + std::cos(v)) * std::sin(u)), static_cast<float>(std::sin(v))};
  };
  put(std::array<char, 80>{});
  put(count);
  for (std::uint32_t i = 0; i < around; ++i) {
    for (std::uint32_t j = 0; j < 2 * across; ++j) {
      const std::uint32_t k = j / 2;
      put(std::array<float, 3>{});
      put(j % 2 == 0 ? std::array{corner(i, k), corner(i + 1, k), corner(i + 1, k + 1)}
                     : std::array{corner(i, k), corner(i + 1, k + 1), corner(i, k + 1)});
      put(std::uint16_t{});
    }
  }
  return path.string();
}

/// Layers of 50 by 50 tiles, each of three cells and 1 kg.
std::string write_tiles(int count) {
  const std::filesystem::path path = scratch_path(fmt::format("tiles_{}.json", count));
  std::ofstream file(path);
  file << R"({"berth": 1, "bodies": [{"name": "a", "grid": {"cell": 0.5,
             "catalog": {"beam": {"size": [1, 1, 3], "mass": 1}}, "tiles": [)";
  for (int i = 0; i < count; ++i) {
    file << fmt::format(R"({}{{"tile": "beam", "at": [{}, {}, {}], "forward": "+x"}})", i == 0 ? "" : ",\n", i % 50 * 3,
                        i / 50 % 50, i / 2500);
  }
  file << "]}}]}";
  return path.string();
}

double mass_of(const std::string& path) {
  std::vector<std::string> command = {program_path(), "mass", path, "--json"};
  if (path.ends_with(".stl")) command.emplace_back("--density=1");
  const std::string output = run_program(command), key = "\"mass\":";
  return std::stod(output.substr(output.find(key, output.find("\"composite\"")) + key.size()));
}

void scale_up(const std::string& work, const std::string& large, const std::string& tenth, double mass) {
  require_agreement(work, std::abs(mass_of(large) / mass - 1), 1e-4);
  const PairedTimes times = time_in_turn([&] { keep(mass_of(large)); }, [&] { keep(mass_of(tenth)); });
  report(work, duration_text(times.ours.median), times.cost, "× the time of a tenth as many", at_most(12));
}

void run() {
  const double volume = 6 * std::numbers::pi * std::numbers::pi;
  scale_up("mass of a binary STL, 1,000,000 triangles", write_torus(1000, 500), write_torus(250, 200), volume);
  scale_up("mass of a grid, 100,000 tiles", write_tiles(100'000), write_tiles(10'000), 100'000);
}

const Benchmark registered("parts", run);

}  // namespace
}  // namespace berth::bench::parts
