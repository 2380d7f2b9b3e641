// Stands for cuFFT, or with -DHIP for hipFFT, on a machine with no GPU. With -DRUNTIME it stands for
// the GPU's API, on the host's memory. A transform copies 16 bytes, which is right only for one
// point. Stream 1 is being captured, and a null output is refused.
#include <stdint.h>
#include <string.h>

#ifdef HIP
#define FFT(name) hipfft##name
#define API(name) hip##name
#define TO_HOST hipMemcpyDtoHAsync
typedef uintptr_t Handle;
// These differ only above the 32 bits that cuFFT's handles have.
#define NEXT_HANDLE (++handles << 32)
#else
#define FFT(name) cufft##name
#define API(name) cu##name
#define TO_HOST cuMemcpyDtoHAsync_v2
typedef int Handle;
#define NEXT_HANDLE handles++
#endif

#ifdef RUNTIME
int API(StreamQuery)(void) { return 0; }
int API(StreamSynchronize)(void) { return 0; }
int API(StreamIsCapturing)(uintptr_t stream, int* state) { return *state = stream == 1, 0; }
int TO_HOST(void* to, const void* from, size_t bytes) { return memcpy(to, from, bytes), 0; }
#else
static Handle handles;
#define CREATES(name) \
  int FFT(name)(Handle * plan) { return *plan = NEXT_HANDLE, 0; }
#define ACCEPTS(name) \
  int FFT(name)(void) { return 0; }
#define EXECUTES(name) \
  int FFT(name)(Handle plan, void* in, void* out) { return out ? memmove(out, in, 16), 0 : 4; }
CREATES(Create) CREATES(Plan1d) CREATES(Plan2d) CREATES(Plan3d) CREATES(PlanMany)
ACCEPTS(MakePlan1d) ACCEPTS(MakePlan2d) ACCEPTS(MakePlan3d) ACCEPTS(MakePlanMany)
ACCEPTS(MakePlanMany64) ACCEPTS(XtMakePlanMany) ACCEPTS(Destroy) ACCEPTS(SetStream)
ACCEPTS(ExtPlanScaleFactor) ACCEPTS(XtSetCallback) ACCEPTS(XtClearCallback)
EXECUTES(ExecC2C) EXECUTES(ExecR2C) EXECUTES(ExecC2R) EXECUTES(ExecZ2Z) EXECUTES(ExecD2Z)
EXECUTES(ExecZ2D) EXECUTES(XtExec) EXECUTES(XtExecDescriptor)
#endif
