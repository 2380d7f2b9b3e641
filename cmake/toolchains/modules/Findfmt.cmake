include(HeaderOnly)
fftcheck_header_only(fmt::fmt-header-only fmt/core.h FMT_HEADER_ONLY=1)
