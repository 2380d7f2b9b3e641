// The cuFFT worker. It loads the library at run time, so one program tests cuFFT 10, 11 and 12.
#include <cufftXt.h>

#include "drivers/cuda/cuda.hpp"
#include "drivers/cufft/xt_driver.hpp"
#include "drivers/worker.hpp"

namespace fftcheck::cufft {
namespace {

struct CufftApi {
  using Context = cuda::Context;
  using Handle = cufftHandle;
  static constexpr Library library = Library::cufft;

  static cudaDataType data_type(Precision precision, bool complex) {
    switch (precision) {
      case Precision::f16: return complex ? CUDA_C_16F : CUDA_R_16F;
      case Precision::bf16: return complex ? CUDA_C_16BF : CUDA_R_16BF;
      case Precision::f32: return complex ? CUDA_C_32F : CUDA_R_32F;
      default: return complex ? CUDA_C_64F : CUDA_R_64F;
    }
  }

  void name_library(DeviceInfo& info) const {
    const auto part = [&](libraryPropertyType which) {
      int value = 0;
      check_call(library, FFTCHECK_FUNCTION(file, cufftGetProperty)(which, &value), "GetProperty");
      return std::to_string(value);
    };
    info.key.backend = "cufft";
    info.key.library =
        "cuFFT " + part(MAJOR_VERSION) + "." + part(MINOR_VERSION) + "." + part(PATCH_LEVEL);
  }

  RuntimeLibrary file{
      library_names("FFTCHECK_CUFFT_LIBRARY",
                    {"libcufft.so.12", "libcufft.so.11", "libcufft.so.10", "cufft64_12.dll",
                     "cufft64_11.dll", "cufft64_10.dll"}),
      "cuFFT cannot be loaded",
      "install it from the CUDA toolkit, or name its file in FFTCHECK_CUFFT_LIBRARY"};
  decltype(&cufftCreate) create = FFTCHECK_FUNCTION(file, cufftCreate);
  decltype(&cufftXtMakePlanMany) make_plan = FFTCHECK_FUNCTION(file, cufftXtMakePlanMany);
  decltype(&cufftXtExec) execute = FFTCHECK_FUNCTION(file, cufftXtExec);
  decltype(&cufftDestroy) destroy = FFTCHECK_FUNCTION(file, cufftDestroy);
};

}  // namespace
}  // namespace fftcheck::cufft

int main() { return fftcheck::serve<fftcheck::cufft::XtDriver<fftcheck::cufft::CufftApi>>(); }
