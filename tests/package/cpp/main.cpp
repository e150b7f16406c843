#include <iostream>

#include <berth/support/version.hpp>

int main() { std::cout << berth::version() << '\n'; }
