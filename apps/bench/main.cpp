#include <bench/harness.hpp>

int main(int argc, char** argv) { return berth::bench::run_benchmarks({argv + 1, argv + argc}); }
