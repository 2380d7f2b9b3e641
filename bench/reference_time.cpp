// Prints the seconds that FFTW needs, on one thread, for the cases named on standard input.
#include <iostream>

#include "cases/options/name.hpp"
#include "core/clock.hpp"
#include "reference/transform/transform.hpp"

int main() try {
  using namespace fftcheck;
  double seconds = 0;
  for (std::string name; std::getline(std::cin, name);) {
    const Case c = parse_case(name);
    Array<double> values = make_input(c, 0, c.batch, 1);
    const Stopwatch watch;
    for (const Step& step : resolve_steps(c)) values = exact_transform(step, values, 1).high;
    seconds += watch.seconds();
  }
  std::cout << seconds << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
