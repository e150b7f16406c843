#include <algorithm>
#include <map>
#include <optional>
#include <span>
#include <utility>

#include <fmt/core.h>

#include <berth/shapes/detail/disjoint_sets.hpp>
#include <berth/shapes/detail/mesh_surfaces.hpp>
#include <berth/support/error.hpp>

namespace berth::detail {
namespace {

using Triangles = std::vector<Mesh::Triangle>;

/// One triangle's use of an edge. It is filed under the edge's lower vertex.
struct EdgeUse {
  std::uint32_t high;
  std::uint32_t triangle : 31, ascends : 1;
};

struct Edge {
  std::uint32_t low;
  std::span<const EdgeUse> uses;

  [[nodiscard]] std::uint32_t high() const { return uses.front().high; }
  [[nodiscard]] bool is_balanced() const {
    std::size_t ascending = 0;
    for (const EdgeUse& use : uses) ascending += use.ascends;
    return 2 * ascending == uses.size();
  }
};

/// The uses of every edge, gathered by a counting sort, so that the time is linear.
class EdgeTable {
 public:
  EdgeTable(const Triangles& triangles, std::size_t vertex_count)
      : ends_(vertex_count + 1), uses_(3 * triangles.size()) {
    for (const Mesh::Triangle& corners : triangles) {
      for (std::size_t k = 0; k < 3; ++k) ++ends_[std::min(corners[k], corners[(k + 1) % 3]) + 1];
    }
    std::partial_sum(ends_.begin(), ends_.end(), ends_.begin());
    for (std::uint32_t t = 0; t < triangles.size(); ++t) {
      for (std::size_t k = 0; k < 3; ++k) {
        const std::uint32_t from = triangles[t][k], to = triangles[t][(k + 1) % 3];
        uses_[ends_[std::min(from, to)]++] = {std::max(from, to), t, from < to};
      }
    }
    for (std::uint32_t low = 0, begin = 0; low < vertex_count; begin = ends_[low++]) {
      std::sort(uses_.begin() + begin, uses_.begin() + ends_[low],
                [](const EdgeUse& a, const EdgeUse& b) { return a.high < b.high; });
    }
  }

  template <class Visit>
  void for_each(Visit&& visit) const {
    for (std::uint32_t low = 0, begin = 0; low + 1 < ends_.size(); ++low) {
      for (std::uint32_t end = begin; begin < ends_[low]; begin = end) {
        while (end < ends_[low] && uses_[end].high == uses_[begin].high) ++end;
        visit(Edge{low, std::span(uses_).subspan(begin, end - begin)});
      }
    }
  }

  [[nodiscard]] std::vector<Edge> unbalanced() const {
    std::vector<Edge> edges;
    for_each([&](const Edge& edge) {
      if (!edge.is_balanced()) edges.push_back(edge);
    });
    return edges;
  }

 private:
  std::vector<std::uint32_t> ends_;
  std::vector<EdgeUse> uses_;
};

std::string edge_text(const Mesh& mesh, const Edge& edge) {
  return fmt::format("from {} to {}", point_text(mesh.vertices()[edge.low]), point_text(mesh.vertices()[edge.high()]));
}

/// Exporters work out a seam twice, and so write 0 on one side of it and 1e-16 on the other.
Triangles with_cracks_closed(const Mesh& mesh, const std::vector<Edge>& rim) {
  // Two steps of the single precision in which meshes are stored, at the size of the mesh.
  const double tolerance = 2.4e-7 * bounds_of(mesh).sizes().maxCoeff();
  // Vertices that are close are close along any line. An oblique one keeps those of a flat face apart.
  const Vector3d oblique = Vector3d(1, 0.7548776662, 0.5698402910).normalized();
  constexpr std::size_t most_neighbours = 32;

  const std::vector<Vector3d>& vertices = mesh.vertices();
  std::vector<std::pair<double, std::uint32_t>> along;
  for (const Edge& edge : rim) {
    for (const std::uint32_t v : {edge.low, edge.high()}) along.emplace_back(oblique.dot(vertices[v] - vertices[0]), v);
  }
  std::sort(along.begin(), along.end());
  along.erase(std::unique(along.begin(), along.end()), along.end());
  DisjointSets same(vertices.size());
  for (std::size_t i = 0; i < along.size(); ++i) {
    const std::size_t end = std::min(along.size(), i + most_neighbours);
    for (std::size_t j = i + 1; j < end && along[j].first - along[i].first <= tolerance; ++j) {
      const std::uint32_t a = along[i].second, b = along[j].second;
      if ((vertices[a] - vertices[b]).norm() <= tolerance) same.join(a, b);
    }
  }
  Triangles closed;
  for (const Mesh::Triangle& corners : mesh.triangles()) {
    const std::uint32_t a = same.first_of(corners[0]), b = same.first_of(corners[1]), c = same.first_of(corners[2]);
    if (a != b && b != c && c != a) closed.push_back({a, b, c});
  }
  return closed;
}

[[noreturn]] void refuse_unbalanced(const Mesh& mesh, const std::vector<Edge>& edges) {
  const auto refuse_if = [&](bool (*is_bad)(std::size_t uses), std::string_view fault, std::string_view advice) {
    const auto matches = [&](const Edge& edge) { return is_bad(edge.uses.size()); };
    const auto first = std::find_if(edges.begin(), edges.end(), matches);
    if (first == edges.end()) return;
    throw Error::input("", "",
                       fmt::format("the mesh {} at {} edges, such as the one {}; {}", fault,
                                   std::count_if(first, edges.end(), matches), edge_text(mesh, *first), advice));
  };
  refuse_if([](std::size_t uses) { return uses == 1; }, "is open: a face has no neighbour",
            "close it, or read it as a thin shell");
  refuse_if([](std::size_t uses) { return uses % 2 == 1; }, "has a stray or repeated face", "remove that face");
  throw Error::input(
      "", "",
      fmt::format("the mesh is inconsistently wound: neighbouring faces point opposite ways at {} edges, "
                  "such as the one {}; have the CAD tool turn all normals outwards",
                  edges.size(), edge_text(mesh, edges.front())));
}

/// Solids that touch meet with faces that point opposite ways. Two faces that lie together and point the same way
/// belong to solids that overlap, or of which one is inside out.
void refuse_doubled_faces(const Mesh& mesh, const Triangles& triangles, const Edge& edge) {
  constexpr std::size_t most_compared = 16;
  constexpr double same_direction = 1e-9;  // In radians: far below any angle that is drawn on purpose.
  const auto normal = [&](const EdgeUse& use) -> Vector3d {
    const auto corner = [&](std::size_t k) { return mesh.vertices()[triangles[use.triangle][k]]; };
    return (corner(1) - corner(0)).cross(corner(2) - corner(0)).normalized();
  };
  const std::size_t count = std::min(edge.uses.size(), most_compared);
  for (std::size_t i = 0; i < count; ++i) {
    const Vector3d first = normal(edge.uses[i]);
    for (std::size_t j = i + 1; j < count && !first.isZero(0); ++j) {
      if (edge.uses[i].ascends == edge.uses[j].ascends && (first - normal(edge.uses[j])).norm() < same_direction) {
        throw Error::input("", "",
                           fmt::format("the mesh has a face twice, at the edge {}: a solid is repeated, or overlaps "
                                       "its neighbour, or is inside out beside it",
                                       edge_text(mesh, edge)));
      }
    }
  }
}

/// Patches that pass through a shared edge by themselves stay apart. Those that end there need one another to close.
void join_at_shared_edge(const Edge& edge, DisjointSets& surfaces) {
  std::map<std::uint32_t, int> balance;
  for (const EdgeUse& use : edge.uses) balance[surfaces.first_of(use.triangle)] += use.ascends ? 1 : -1;
  std::optional<std::uint32_t> first;
  for (const auto& [patch, excess] : balance) {
    if (excess == 0) continue;
    if (!first) first = patch;
    surfaces.join(*first, patch);
  }
}

Surfaces sorted_by_surface(Triangles triangles, DisjointSets& surfaces) {
  std::vector<std::uint32_t> next(triangles.size());
  for (std::uint32_t t = 0; t < triangles.size(); ++t) ++next[surfaces.first_of(t)];
  Surfaces sorted;
  std::uint32_t begin = 0;
  for (std::uint32_t& count : next) {
    if (count == 0) continue;
    begin += std::exchange(count, begin);
    sorted.ends.push_back(begin);
  }
  if (sorted.ends.size() == 1) return {std::move(triangles), sorted.ends};
  sorted.triangles.resize(triangles.size());
  for (std::uint32_t t = 0; t < triangles.size(); ++t) sorted.triangles[next[surfaces.first_of(t)]++] = triangles[t];
  return sorted;
}

}  // namespace

std::string point_text(const Vector3d& point) {
  return fmt::format("({:.7g}, {:.7g}, {:.7g})", point.x(), point.y(), point.z());
}

Eigen::AlignedBox3d bounds_of(const Mesh& mesh) {
  Eigen::AlignedBox3d bounds;
  for (const Vector3d& vertex : mesh.vertices()) bounds.extend(vertex);
  return bounds;
}

Surfaces closed_surfaces(const Mesh& mesh) {
  // The inertia goes as the fifth power of the size.
  constexpr double largest_size = 1e60;
  if (bounds_of(mesh).sizes().maxCoeff() > largest_size) throw Error::input("", "", "the mesh is too large to measure");
  Triangles triangles = mesh.triangles();
  EdgeTable table(triangles, mesh.vertices().size());
  if (const std::vector<Edge> rim = table.unbalanced(); !rim.empty()) {
    triangles = with_cracks_closed(mesh, rim);
    table = EdgeTable(triangles, mesh.vertices().size());
    if (const std::vector<Edge> left = table.unbalanced(); !left.empty()) refuse_unbalanced(mesh, left);
  }
  DisjointSets surfaces(triangles.size());
  std::vector<Edge> shared;
  table.for_each([&](const Edge& edge) {
    if (edge.uses.size() == 2) return surfaces.join(edge.uses[0].triangle, edge.uses[1].triangle);
    refuse_doubled_faces(mesh, triangles, edge);
    shared.push_back(edge);
  });
  for (const Edge& edge : shared) join_at_shared_edge(edge, surfaces);
  Surfaces sorted = sorted_by_surface(std::move(triangles), surfaces);
  sorted.shared_edges = shared.size();
  return sorted;
}

}  // namespace berth::detail
