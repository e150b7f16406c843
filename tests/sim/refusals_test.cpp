#include "scenarios.hpp"

namespace berth::test {
namespace {

const std::string sound = R"('duration': 10, 'bodies': [
    {'name': 'hub', 'mass': 10, 'inertia': [1, 1, 1], 'points': {'dock': {}}},
    {'name': 'wing', 'mass': 1, 'inertia': [1, 1, 1], 'attach': {'to': 'hub', 'position': [1, 0, 0]}},
    {'name': 'probe', 'mass': 1, 'inertia': [1, 1, 1], 'points': {'nose': {}}}])";

void check_refused(const std::vector<std::string>& overrides, std::initializer_list<std::string_view> phrases) {
  check_refusal([&] { return Simulation(scenario_of(sound, overrides)); }, phrases);
}

TEST_CASE("a bad value is refused with its file, pointer, value and rule") {
  check_refused({"/bodies/0/mass=-1"}, {"test.json: /bodies/0/mass: -1 must not be negative"});
  check_refused({"/bodies/0/mass='3 m'"}, {"/bodies/0/mass", "\"3 m\"", "not a unit of mass"});
  check_refused({"/bodies/0/mas=1"}, {"/bodies/0/mas", "unknown key", "did you mean 'mass'?"});
  check_refused({"/bodies/0/inertia=[[1, 0.5, 0], [0, 1, 0], [0, 0, 1]]"}, {"/bodies/0/inertia", "symmetric"});
  check_refused({"/bodies/1/inertia=[1, 1, -0.1]"}, {"/bodies/1/inertia", "not positive definite", "-0.1"});
  check_refused({"/bodies/2/inertia=null"}, {"/bodies/2", "'probe' cannot fly", "'inertia'"});
  check_refused({"/bodies/0/body_axes={'quaternion': [1, 0.1, 0, 0]}"},
                {"/bodies/0/body_axes/quaternion", "four digits"});
  check_refused({"/bodies/0/body_axes={'matrix': [[1, 0, 0], [0, 1, 0], [0, 0, -1]]}"}, {"reflection"});
  check_refused({"/berth=2"}, {"/berth", "2 is not a format version"});
  check_refused({"/duration=null"}, {"/duration", "required to run"});
  check_refused({"/rules='conserve'"}, {"/rules", "did you mean 'conserving'?"});
  check_refused({"/integrator={'method': 'rk4'}"}, {"/integrator", "'step' is required"});
  check_refused({"/integrator={'step': 1}"}, {"/integrator/step", "no meaning for the adaptive method"});
  check_refused({"/loads=[{'body': 'hub', 'force': ['1 lb', 0, 0]}]"}, {"/loads/0/force/0", "'lbf'"});
  check_refused({"/loads=[{'body': 'hub', 'force': [1, 0, 0], 'start': 5, 'stop': 4}]"},
                {"/loads/0/stop", "before the start"});
}

TEST_CASE("names must exist, and must tell bodies apart") {
  check_refused({"/bodies/1/attach/to='hbu'"}, {"/bodies/1/attach/to", "no body named 'hbu'", "did you mean 'hub'?"});
  check_refused({"/bodies/2/name='hub'"}, {"/bodies/2/name", "also the name of /bodies/0"});
  check_refused({"/bodies/2/name='Hub'"}, {"/bodies/2/name", "only in case"});
  check_refused({"/bodies/1/name='Éclair'", "/bodies/2/name='éclair'"}, {"only in case"});
  check_refused({"/bodies/2/name='two\\nlines'"}, {"/bodies/2/name", "control characters"});
  check_refused({"/output={'bodies': ['wnig']}"}, {"/output/bodies/0", "did you mean 'wing'?"});
}

TEST_CASE("an impossible timeline is refused before the run") {
  const auto event = [](const std::string& action) { return "/events=[{'at': 1, " + action + "}]"; };
  check_refused({"/bodies/0/attach={'to': 'wing'}"}, {"/attach/to", "closes a loop"});
  check_refused({event("'attach': {'body': 'hub', 'to': 'wing'}")}, {"/events/0/attach", "close a loop"});
  check_refused({event("'detach': {'body': 'hub'}")}, {"/events/0/detach/body", "root of its tree"});
  check_refused({event("'detach': {'body': 'wing', 'from': 'probe'}")}, {"/events/0/detach/from", "ancestor"});
  check_refused({event("'detach': {'body': 'wing', 'impulse': 1}")},
                {"/events/0/detach/impulse", "needs a 'direction'"});
  check_refused({event("'move': {'body': 'probe'}")}, {"/events/0/move/body", "no parent"});
  check_refused({event("'attach': {'body': 'probe', 'to': 'hub', 'point': 'nose', 'to_point': 'dok'}")},
                {"/events/0/attach/to_point", "no point named 'dok'", "did you mean 'dock'?"});
  check_refused({event("'attach': {'body': 'hub', 'to_frame': 'planet_fixed'}")},
                {"/events/0/attach/to_frame", "central_body"});
  check_refused({"/bodies/1/inertia=null", event("'detach': {'body': 'wing'}")},
                {"/events/0/detach", "'wing' cannot fly"});
  check_refused({"/events=[{'at': 2, 'detach': {'body': 'wing'}}, {'at': 1, 'detach': {'body': 'wing'}}]"},
                {"/events/0/detach"});
  check_refused({event("'detach': {'body': 'wing'}, 'move': {'body': 'wing'}")}, {"/events/0", "cannot both be given"});
}

TEST_CASE("states that cannot be worked out are refused") {
  check_refused({"/bodies/0/state={}", "/bodies/1/state={}"}, {"/bodies/1/state", "both have a 'state'"});
  check_refused({"/bodies/0/state={'orbit': {'semi_major_axis': 7e6}}"}, {"/bodies/0/state/orbit", "central_body"});
  check_refused({"/bodies/0/state={'attitude_frame': 'lvlh'}"}, {"/bodies/0/state/attitude_frame"});
  check_refused({"/bodies/0/state={'relative_to': 'probe'}", "/bodies/2/state={'relative_to': 'wing'}"},
                {"relative_to", "loop"});
  check_refused({"/environment={'central_body': 'earth'}"}, {"/bodies/0", "centre of the planet"});
}

TEST_CASE("work past the limits is refused before it starts") {
  check_refused({"/duration=86400", "/integrator={'method': 'rk4', 'step': 1e-12}"},
                {"/integrator/step", "1e-12", "limit"});
  check_refused({"/output={'every': 1e-9}"}, {"/output/every", "samples", "limit"});
  check_refused({"/integrator={'tolerance': 1e-20}"}, {"/integrator/tolerance", "1e-20"});
  check_refused({"/duration=1e300"}, {"/duration", "1e+300"});
}

TEST_CASE("what is odd but possible is warned of") {
  const auto warns = [](const std::string& assignment, std::string_view phrase) {
    return has_warning(Simulation(scenario_of(sound, {assignment})), phrase);
  };
  CHECK(warns("/bodies/0/inertia=[5, 1, 1]", "test.json: /bodies/0/inertia"));
  CHECK_FALSE(warns("/bodies/0/inertia=[0.333333, 0.666666, 1]", "inertia"));
  CHECK(warns("/events=[{'at': 11, 'detach': {'body': 'wing'}}]", "after the end of the run"));
  CHECK(warns("/loads=[{'body': 'hub', 'force': [1, 0, 0], 'start': 20}]", "never acts"));
  CHECK(warns("/bodies/0/drag={'cd': 2, 'area': 1}", "no 'atmosphere'"));
}

TEST_CASE("--set replaces, adds and removes, and says what is wrong with a pointer") {
  const Scenario scenario =
      scenario_of(sound, {"/output/every='2 s'", "/loads/-={'body': 'hub', 'force': [1, 2, 3]}", "/bodies/2=null"});
  CHECK(scenario.output.every == 2);
  CHECK(scenario.loads.size() == 1);
  CHECK(scenario.bodies.size() == 2);
  check_refused({"/bodies/7/mass=1"}, {"--set /bodies/7/mass=1", "array of 3 items"});
  check_refused({"/duration/x=1"}, {"/duration is a single value"});
  check_refused({"duration=1"}, {"JSON Pointer"});
  check_refused({"/duration"}, {"POINTER=JSON"});
  check_refused({"/rules=jeod"}, {"double quotes"});
}

}  // namespace
}  // namespace berth::test
