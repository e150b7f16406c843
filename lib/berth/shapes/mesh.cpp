#include <algorithm>
#include <bit>

#include <fmt/core.h>

#include <berth/shapes/mesh.hpp>
#include <berth/support/detail/limits.hpp>
#include <berth/support/error.hpp>

namespace berth {
namespace {

std::uint32_t hash_of_corner(const Vector3d& corner) {
  std::uint64_t hash = 0;
  for (int i = 0; i < 3; ++i) {
    // Adding zero makes -0 and 0 alike. The multiplier is 2^64 over the golden ratio.
    hash = (hash ^ std::bit_cast<std::uint64_t>(corner[i] + 0.0)) * 0x9e3779b97f4a7c15U;
    hash ^= hash >> 32;
  }
  return static_cast<std::uint32_t>((hash * 0x9e3779b97f4a7c15U) >> 32);
}

}  // namespace

Mesh::Mesh(std::size_t expected_triangles) {
  triangles_.reserve(expected_triangles);
  // A closed surface has about half as many vertices as triangles.
  const std::size_t expected_vertices = expected_triangles / 2 + 8;
  vertices_.reserve(expected_vertices);
  make_room(expected_vertices);
}

void Mesh::make_room(std::size_t vertex_count) {
  if (2 * vertex_count <= slots_.size()) return;
  std::vector<Slot> larger(std::bit_ceil(2 * vertex_count));
  const std::size_t mask = larger.size() - 1;
  for (const Slot& slot : slots_) {
    if (slot.vertex_plus_one == 0) continue;
    std::size_t i = slot.hash & mask;
    while (larger[i].vertex_plus_one != 0) i = (i + 1) & mask;
    larger[i] = slot;
  }
  slots_ = std::move(larger);
}

std::uint32_t Mesh::vertex_at(const Vector3d& corner, std::uint32_t hash) {
  make_room(vertices_.size() + 1);
  const std::size_t mask = slots_.size() - 1;
  std::size_t i = hash & mask;
  for (; slots_[i].vertex_plus_one != 0; i = (i + 1) & mask) {
    const std::uint32_t vertex = slots_[i].vertex_plus_one - 1;
    if (slots_[i].hash == hash && vertices_[vertex] == corner) return vertex;
  }
  if (!corner.allFinite()) {
    throw Error::input("", "", fmt::format("the vertex ({}, {}, {}) must be finite", corner[0], corner[1], corner[2]));
  }
  vertices_.push_back(corner);
  slots_[i] = {hash, static_cast<std::uint32_t>(vertices_.size())};
  return slots_[i].vertex_plus_one - 1;
}

bool Mesh::add(const Triangle& triangle) {
  if (triangles_.size() == detail::limits::triangles) {
    throw Error::input("", "", fmt::format("the mesh has more than the limit of {} triangles", triangles_.size()));
  }
  const auto [a, b, c] = triangle;
  if (a == b || b == c || c == a) return false;
  triangles_.push_back(triangle);
  return true;
}

void Mesh::add_face(std::span<const Vector3d> corners) {
  if (corners.size() < 3) return;
  const auto vertex = [&](std::size_t i) { return vertex_at(corners[i], hash_of_corner(corners[i])); };
  const auto area = [&](std::size_t i) -> Vector3d {
    return (corners[i - 1] - corners[0]).cross(corners[i] - corners[0]);
  };
  Vector3d normal = Vector3d::Zero();
  for (std::size_t i = 2; i < corners.size(); ++i) normal += area(i);
  for (std::size_t i = 2; i < corners.size(); ++i) {
    if (add({vertex(0), vertex(i - 1), vertex(i)}) && area(i).dot(normal) < 0) {
      folded_.push_back(static_cast<std::uint32_t>(triangles_.size() - 1));
    }
  }
}

void Mesh::add_triangles(std::span<const Vector3d> corners) {
  // The table of a large mesh does not fit in the cache, so the slots of a batch are asked for before any is needed.
  std::array<std::uint32_t, 192> hashes{};
  while (corners.size() >= 3) {
    const std::size_t count = std::min(hashes.size(), corners.size() / 3 * 3);
    for (std::size_t i = 0; i < count; ++i) {
      hashes[i] = hash_of_corner(corners[i]);
      __builtin_prefetch(slots_.data() + (hashes[i] & (slots_.size() - 1)));
    }
    const auto vertex = [&](std::size_t i) { return vertex_at(corners[i], hashes[i]); };
    for (std::size_t i = 0; i < count; i += 3) add({vertex(i), vertex(i + 1), vertex(i + 2)});
    corners = corners.subspan(count);
  }
}

}  // namespace berth
