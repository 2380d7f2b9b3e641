#include "drivers/cufft/status.hpp"

#include <fmt/core.h>

#include <array>

#include "drivers/driver.hpp"

namespace fftcheck::cufft {
namespace {

// By number, since each version's header lacks some of them.
constexpr std::array<std::string_view, 21> status_names = {"SUCCESS",
                                                           "INVALID_PLAN",
                                                           "ALLOC_FAILED",
                                                           "INVALID_TYPE",
                                                           "INVALID_VALUE",
                                                           "INTERNAL_ERROR",
                                                           "EXEC_FAILED",
                                                           "SETUP_FAILED",
                                                           "INVALID_SIZE",
                                                           "UNALIGNED_DATA",
                                                           "INCOMPLETE_PARAMETER_LIST",
                                                           "INVALID_DEVICE",
                                                           "PARSE_ERROR",
                                                           "NO_WORKSPACE",
                                                           "NOT_IMPLEMENTED",
                                                           "LICENSE_ERROR",
                                                           "NOT_SUPPORTED",
                                                           "MISSING_DEPENDENCY",
                                                           "NVRTC_FAILURE",
                                                           "NVJITLINK_FAILURE",
                                                           "NVSHMEM_FAILURE"};

std::string failure(Library library, int status, std::string_view call) {
  const auto index = static_cast<std::size_t>(status);
  const bool cufft = library == Library::cufft;
  return fmt::format("{}{} returned {}_{} ({})", cufft ? "cufft" : "hipfft", call,
                     cufft ? "CUFFT" : "HIPFFT",
                     index < status_names.size() ? status_names[index] : "UNKNOWN", status);
}

}  // namespace

void check_call(Library library, int status, std::string_view call) {
  if (status == 0) return;
  const std::string message = failure(library, status, call);
  if (status == 2) throw OutOfMemory(message);
  if (status == 17) throw LibraryError(message + "; install the NVRTC and nvJitLink of this cuFFT");
  throw LibraryError(message);
}

void check_planning(Library library, int status) {
  if (status == 8 || status == 14 || status == 16) {
    throw Unsupported(failure(library, status, "XtMakePlanMany"));
  }
  check_call(library, status, "XtMakePlanMany");
}

}  // namespace fftcheck::cufft
