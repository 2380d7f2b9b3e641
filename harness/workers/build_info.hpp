// What this program was built from.
#pragma once

namespace fftcheck {

struct BuildInfo {
  const char* version;
  const char* commit;
  const char* compiler;
};

extern const BuildInfo build_info;

}  // namespace fftcheck
