#include "drivers/api/comma_locale.hpp"

#include <clocale>
#include <cstdlib>
#include <locale>

#include "core/os/system.hpp"
#include "drivers/api/driver.hpp"

namespace fftcheck {
namespace {

struct GermanNumbers : std::numpunct<char> {
  char do_decimal_point() const override { return ','; }
  char do_thousands_sep() const override { return '.'; }
  std::string do_grouping() const override { return "\3"; }
};

}  // namespace

void find_own_locale() {
#ifdef __linux__
  const auto folder = os::executable_path().parent_path() / "locale";
  if (std::filesystem::exists(folder)) setenv("LOCPATH", folder.c_str(), 1);
#endif
}

CommaLocale::CommaLocale() {
  if (std::setlocale(LC_NUMERIC, "de_DE") == nullptr) {
    throw Unsupported(
        "there is no locale de_DE; generate it, or install the package 'locales' and build again");
  }
  std::locale::global(std::locale(std::locale::classic(), new GermanNumbers));
}

// A locale with a name, as this one has, is set for C too.
CommaLocale::~CommaLocale() { std::locale::global(std::locale::classic()); }

}  // namespace fftcheck
