#include <bit>
#include <cstring>

#include <helpers/checks.hpp>
#include <helpers/files.hpp>

#include <berth/environment/detail/body_path.hpp>
#include <berth/io/environment/detail/spk.hpp>
#include <berth/support/error.hpp>

namespace berth::test {
namespace {

/// One segment of the Moon from the Earth. In its record i, the position is (1 + i + 2 T1 + 3 T2, 4, 5 T1) km.
std::string spk_bytes(int type, std::endian order, int records = 2, double span = 100) {
  std::string bytes = "DAF/SPK ";
  const auto put = [&](std::size_t offset, auto value) {
    bytes.resize(std::max(bytes.size(), offset + sizeof value));
    std::memcpy(&bytes[offset], &value, sizeof value);
    if (order != std::endian::native) std::reverse(&bytes[offset], &bytes[offset] + sizeof value);
  };
  const int size = type == 3 ? 20 : 11;
  put(8, 2);
  put(12, 6);
  put(76, 2);
  put(1024 + 16, 1.0);
  put(1024 + 32, records * span);
  std::size_t offset = 1024 + 36;
  for (const int value : {301, 399, 1, type, 385, 384 + records * size + 4}) put(offset += 4, value);
  offset = 3072 - 8;
  for (int i = 0; i < records; ++i) {
    for (const double word : {(i + 0.5) * span, span / 2, 1.0 + i, 2.0, 3.0, 4.0, 0.0, 0.0, 0.0, 5.0, 0.0})
      put(offset += 8, word);
    for (int k = 11; k < size; ++k) put(offset += 8, 9.0);
  }
  for (const double word : {0.0, span, 1.0 * size, 1.0 * records}) put(offset += 8, word);
  return bytes;
}

}  // namespace

TEST_CASE("segments of types 2 and 3 are read in either byte order") {
  for (const int type : {2, 3}) {
    for (const std::endian order : {std::endian::little, std::endian::big}) {
      const Ephemeris ephemeris = detail::parse_spk(spk_bytes(type, order), "moon.bsp");
      CHECK(detail::ephemeris_position(ephemeris, 301, 399, 175).value() == Vector3d(1500, 4000, 2500));
      CHECK(detail::ephemeris_position(ephemeris, 399, 301, 200).value() == Vector3d(-7000, -4000, -5000));
      CHECK(!detail::ephemeris_position(ephemeris, 301, 399, 200.001));
      CHECK(!detail::ephemeris_position(ephemeris, 10, 399, 100));
    }
  }
}

TEST_CASE("of a long segment only the century from the epoch is held") {
  const ScratchFolder folder;
  const Ephemeris ephemeris =
      detail::read_spk(folder.write("long.bsp", spk_bytes(2, std::endian::little, 100, 1e9)), 50.5e9);
  CHECK(ephemeris.segments.at(0).coefficients.size() == 4 * 9);
  CHECK(detail::ephemeris_position(ephemeris, 301, 399, 51.75e9).value() == Vector3d(51500, 4000, 2500));
}

TEST_CASE("a wrong, cut or damaged SPK file is refused") {
  const std::string whole = spk_bytes(2, std::endian::little);
  check_refusal([] { return detail::parse_spk("KPL/PCK\n", "x.bsp"); }, {"x.bsp", "not a binary SPK"});
  check_refusal([] { return detail::parse_spk(spk_bytes(13, std::endian::big), "x.bsp"); }, {"body 301 has type 13"});
  check_refusal([&] { return detail::parse_spk(whole.substr(0, whole.size() - 1), "x.bsp"); }, {"cut off"});
  check_refusal([&] { return detail::parse_spk(std::string(whole).replace(699, 9, "FTPSTR:\n:"), "x.bsp"); },
                {"copied as text"});
  // Whatever one byte becomes, the file is refused or gives finite positions.
  for (std::size_t at = 0; at<whole.size(); at += at> 100 && whole[at] == 0 && at % 1024 > 300 ? 64 : 1) {
    for (const char byte : {'\x01', '\x40', '\x7f', '\xff'}) {
      try {
        const Ephemeris ephemeris = detail::parse_spk(std::string(whole).replace(at, 1, 1, byte), "x.bsp");
        CHECK(detail::ephemeris_position(ephemeris, 301, 399, 150).value_or(Vector3d::Zero()).allFinite());
      } catch (const Error& error) {
        CHECK(error.file() == "x.bsp");
      }
    }
  }
}

TEST_CASE("JPL's files agree with ERFA's series, and are interpolated to 20 cm") {
  struct Case {
    const char *file, *epoch;
    double days;
  };
  // The run in 1969 passes from one segment of each body to the next.
  for (const Case& c : {Case{"validation/ephemeris/de405_2007_11.bsp", "2007-11-12T01:00 TDB", 31.9},
                        Case{"formats/spk/de430-2015-03-02.bsp", "2015-03-01 TDB", 2},
                        Case{"formats/spk/de441-1969.bsp", "1969-07-28 TDB", 4}}) {
    const auto path = std::string_view(c.file).starts_with("validation") ? source_path(c.file) : shared_path(c.file);
    if (!path) return;
    for (const CelestialBody body : {CelestialBody::sun, CelestialBody::moon}) {
      EnvironmentSpec spec{.epoch = Epoch::parse(c.epoch), .central_body = CelestialBody::earth};
      const detail::BodyPath series(spec, body, c.days * 86400);
      spec.ephemeris = std::make_shared<Ephemeris>(detail::parse_spk(contents_of(*path), c.file));
      const detail::BodyPath jpl(spec, body, c.days * 86400);
      double worst = 0;
      for (int i = 0; i <= 300; ++i) {
        const double t = c.days * 288 * i;
        CHECK(gap(jpl.position(t), series.position(t)) < 3e4);  // The accuracy that ERFA states.
        worst = std::max(worst, gap(jpl.position(t), Vector3d::Map(jpl.exact(t).data())));
      }
      CHECK(worst < 0.2);
      check_refusal([&] { return detail::BodyPath(spec, body, 40 * 86400); },
                    {"/environment/ephemeris/file", "has no position of", "after"});
    }
  }
}

}  // namespace berth::test
