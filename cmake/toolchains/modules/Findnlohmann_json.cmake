include(HeaderOnly)
fftcheck_header_only(nlohmann_json::nlohmann_json nlohmann/json.hpp)
