// Commits the fault that it is given, so that scripts/sanitize can see that reports reach its logs.
#include <climits>
#include <string_view>
#include <thread>
#include <vector>

int main(int argc, char** argv) {
  const std::string_view fault = argc == 2 ? argv[1] : "";
  volatile int number = INT_MAX;
  if (fault == "overrun") number = std::vector<int>(argc).data()[argc];
  if (fault == "overflow") number = number + argc;
  if (fault == "leak") std::thread([&] { number = *new int(argc); }).join();
  if (fault == "race") {
    std::thread other([&] { number = 1; });
    number = 2;
    other.join();
  }
}
