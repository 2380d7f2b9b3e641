// The hipFFT worker, for AMD devices. It has not run on hardware.
#include <fmt/core.h>
#include <hipfft/hipfftXt.h>

#include "drivers/cufft/xt_driver.hpp"
#include "drivers/gpu/runtime_library.hpp"
#include "drivers/hipfft/hip.hpp"
#include "drivers/worker.hpp"

namespace fftcheck::hip {
namespace {

struct HipfftApi {
  using Context = hip::Context;
  using Handle = hipfftHandle;
  static constexpr cufft::Library library = cufft::Library::hipfft;

  static hipDataType data_type(Precision precision, bool complex) {
    if (precision == Precision::f16) return complex ? HIP_C_16F : HIP_R_16F;
    if (precision == Precision::f32) return complex ? HIP_C_32F : HIP_R_32F;
    return complex ? HIP_C_64F : HIP_R_64F;
  }

  // hipFFT reports the version of the library beneath it.
  void name_library(DeviceInfo& info) const {
    int packed = 0;
    cufft::check_call(library, FFTCHECK_FUNCTION(file, hipfftGetVersion)(&packed), "GetVersion");
    info.key.backend = "hipfft";
    info.key.library =
        fmt::format("rocFFT {}.{}.{}", packed / 10000, packed / 100 % 100, packed % 100);
  }

  RuntimeLibrary file{library_names("FFTCHECK_HIPFFT_LIBRARY", {"libhipfft.so.0", "hipfft.dll"}),
                      "hipFFT cannot be loaded",
                      "install libhipfft0, or name its file in FFTCHECK_HIPFFT_LIBRARY"};
  decltype(&hipfftCreate) create = FFTCHECK_FUNCTION(file, hipfftCreate);
  decltype(&hipfftXtMakePlanMany) make_plan = FFTCHECK_FUNCTION(file, hipfftXtMakePlanMany);
  decltype(&hipfftXtExec) execute = FFTCHECK_FUNCTION(file, hipfftXtExec);
  decltype(&hipfftDestroy) destroy = FFTCHECK_FUNCTION(file, hipfftDestroy);
};

}  // namespace
}  // namespace fftcheck::hip

int main() { return fftcheck::serve<fftcheck::cufft::XtDriver<fftcheck::hip::HipfftApi>>(); }
