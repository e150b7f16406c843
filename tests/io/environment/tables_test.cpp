#include <helpers/checks.hpp>
#include <helpers/files.hpp>

#include <berth/io/environment/detail/iers.hpp>
#include <berth/io/environment/detail/space_weather.hpp>
#include <berth/io/text/detail/text_file.hpp>

namespace berth::test {
namespace {

constexpr double in_arcseconds = 648000 / pi;

void check_row(const EarthOrientationTable::Row& row, double date, const Vector3d& pole_and_ut1, double offset_x,
               double offset_y) {
  CHECK(row.date == date);
  CHECK(gap(Vector3d(row.pole_x * in_arcseconds, row.pole_y * in_arcseconds, row.ut1_minus_utc), pole_and_ut1) < 1e-15);
  CHECK(std::abs(row.offset_x * in_arcseconds - offset_x) + std::abs(row.offset_y * in_arcseconds - offset_y) < 1e-18);
}

/// A line with each text ending in its column.
std::string in_columns(std::initializer_list<std::pair<std::size_t, std::string>> fields) {
  std::string line;
  for (const auto& [last, text] : fields) line += std::string(last - line.size() - text.size(), ' ') + text;
  return line + "\n";
}

}  // namespace

TEST_CASE("the three layouts of Earth orientation are told apart") {
  const std::string rapid = in_columns({{6, "20 1 1"},
                                        {15, "58849.00"},
                                        {17, "P"},
                                        {27, "0.100000"},
                                        {46, "0.200000"},
                                        {68, "P-0.3000000"},
                                        {106, "0.400"},
                                        {125, "-0.500"}});
  const auto finals = detail::parse_earth_orientation(rapid + "20 1 2 58850.00\n", "eop");
  REQUIRE(finals.rows.size() == 1);
  check_row(finals.rows[0], 58849, {0.1, 0.2, -0.3}, 4e-4, -5e-4);
  CHECK(finals.predicted_from == 58849);
  const std::string c04_14 = "2020 1 1 58849 0.1 0.2 -0.3 0.001 0.0004 -0.0005 0 0 0 0 0 0\n";
  check_row(detail::parse_earth_orientation("EOP 14 C04\n" + c04_14, "eop").rows.at(0), 58849, {0.1, 0.2, -0.3}, 4e-4,
            -5e-4);
  const std::string c04_20 = "2020 1 1 12 58849.50 0.1 0.2 -0.3 0.0004 -0.0005 0 0 0 0 0 0 0 0 0 0 0\n";
  check_row(detail::parse_earth_orientation(c04_20, "eop").rows.at(0), 58849.5, {0.1, 0.2, -0.3}, 4e-4, -5e-4);

  const auto refused = [](const std::string& text, std::string_view phrase) {
    check_refusal([&] { return detail::parse_earth_orientation(text, "eop"); }, {phrase});
  };
  refused("some other file\n", "no line is a row");
  refused(rapid.substr(0, 64), "line 1: the line is cut off inside columns 59 to 68");
  refused(rapid + rapid, "line 2: the rows must be in order");
  refused(rapid + "garbage\n", "line 2: a row of finals2000A");
  refused(c04_14 + "2020 1 2 58850 0.1 0.2 -0.3\n", "16 or 21 numbers");
  refused("2020 1 2 58849 0.1 0.2 -0.3 0 0 0 0 0 0 0 0 0\n", "the date and the MJD disagree");
  refused("2020 1 1 58849 0.1 0.2 -0.3 0 -0.108 0 0 0 0 0 0 0\n", "use the file for IAU 2000");
}

TEST_CASE("published tables of Earth orientation are read") {
  const auto folder = shared_path("formats/eop");
  if (!folder) return;
  const auto read = [&](const char* name) {
    return detail::parse_earth_orientation(detail::read_text(*folder / name), name);
  };
  check_row(read("finals2000A_2007.txt").rows.at(0), 54374, {0.133620, 0.206480, -0.1871400}, -0.095e-3, -0.152e-3);
  check_row(read("eopc04_14_2007.txt").rows.at(0), 54374, {0.133671, 0.206384, -0.1871491}, -0.000117, -0.000139);
  check_row(read("eopc04_20_2015.txt").rows.at(0), 57023.5, {0.030148, 0.281014, -0.4604082}, -0.000006, 0.000056);
  CHECK(read("eopc04_20_2014.txt").rows.size() == 365);
  const auto finals = read("finals2000A_2016.txt"), c04 = read("eopc04_14_2016.txt"),
             tail = read("finals2000A_tail.txt");
  REQUIRE(finals.rows.size() == c04.rows.size());
  // Two centres' solutions, which differ by up to 0.15 ms in these months.
  for (std::size_t i = 0; i < c04.rows.size(); ++i)
    CHECK(std::abs(finals.rows[i].ut1_minus_utc - c04.rows[i].ut1_minus_utc) < 2e-4);
  CHECK(tail.predicted_from > 61226);
  CHECK(tail.rows.back().date < 61676);
}

TEST_CASE("both layouts of leap seconds are read, and one that has lost rows is refused") {
  const auto ntp = detail::parse_leap_seconds("#@\t3802291200\n3644697600 36 # 1 Jul 2015\n3692217600\t37\n", "leap");
  const auto iers =
      detail::parse_leap_seconds("# File expires on 28 June 2020\n57204.0 1 7 2015 36\n57754.0 1 1 2017 37\n", "leap");
  for (const LeapSecondTable& table : {ntp, iers}) {
    CHECK(table.expires == 59028);
    CHECK(table.steps.at(1).day == 57754);
    CHECK(table.steps.at(1).tai_minus_utc == 37);
  }
  check_refusal([] { return detail::parse_leap_seconds("#@ 3802291200\n3644697600 36\n", "leap"); }, {"cut off"});
  check_refusal([] { return detail::parse_leap_seconds("3644697600 36\n3692217600 3", "leap"); },
                {"line 2", "by one second"});
  check_refusal([] { return detail::parse_leap_seconds("# nothing\n", "leap"); }, {"lists no leap seconds"});

  const auto folder = shared_path("formats/eop");
  if (!folder) return;
  for (const char* name : {"Leap_Second.dat", "leap-seconds.list"}) {
    const LeapSecondTable table = detail::parse_leap_seconds(detail::read_text(*folder / name), name);
    CHECK(table.steps.size() == 28);
    CHECK(table.expires == (name[0] == 'L' ? 61584 : 59028));
    for (const auto& step : table.steps) {
      CHECK(Epoch::from({step.day, 0}, TimeScale::utc) - Epoch::from({step.day, 0}, TimeScale::tai) ==
            step.tai_minus_utc);
    }
  }
}

TEST_CASE("space weather is read as CSV, with its monthly forecasts joined") {
  const std::string header =
      "DATE,AP1,AP2,AP3,AP4,AP5,AP6,AP7,AP8,F10.7_OBS,F10.7_ADJ,F10.7_DATA_TYPE,F10.7_OBS_CENTER81\n";
  const auto table = detail::parse_space_weather(
      header + "2020-01-22,1,2,3,4,5,6,7,8,100,97,OBS,110\n2020-02-01,,,,,,,,,120,117,PRM,130\n", "sw");
  REQUIRE(table.days.size() == 11);
  CHECK(table.days[0].ap == std::vector<double>{1, 2, 3, 4, 5, 6, 7, 8});
  CHECK(!table.days[0].predicted);
  CHECK(table.days[5].f107 == 110);
  CHECK(table.days[5].f107_mean == 120);
  CHECK(table.days[5].ap.empty());
  check_refusal([&] { return detail::parse_space_weather(header + "2020-01-22,1,2,3,4,5,6,7,8,,97,OBS,110\n", "sw"); },
                {"sw: line 2", "f10.7_obs"});
  check_refusal([] { return detail::parse_space_weather("BEGIN OBSERVED\n", "sw"); }, {"cut off"});
  check_refusal([] { return detail::parse_space_weather("other text\n", "sw"); }, {"no rows of CelesTrak's"});
}

TEST_CASE("CelesTrak's published file is read") {
  const auto path = shared_path("formats/space_weather/SW-All_2007_2008.txt");
  if (!path) return;
  const SpaceWeatherTable table = detail::parse_space_weather(detail::read_text(*path), "SW-All.txt");
  CHECK(table.days.at(0).day == 54101);
  CHECK(table.days[0].f107 == 88.4);
  CHECK(table.days[0].f107_mean == 89.9);
  CHECK(table.days[0].ap == std::vector<double>{5, 3, 4, 12, 22, 12, 7, 9});
  CHECK(!table.days.at(730).predicted);
  CHECK(table.days.at(731).predicted);
  CHECK(table.days.back().f107 == 69.8);
  CHECK(table.days.size() - 731 == static_cast<std::size_t>(table.days.back().day - table.days[731].day + 1));
}

}  // namespace berth::test
