// Windows has no signals: a process that dies has the exception as its exit code.
#pragma once

#include <cstdint>
#include <map>

namespace fftcheck::os {

inline constexpr std::uint32_t aborted_code = 0x40000015;
inline constexpr std::uint32_t killed_code = 0x40010004;

inline const std::map<std::uint32_t, const char*> crash_names = {
    {aborted_code, "STATUS_FATAL_APP_EXIT"},     {killed_code, "DBG_TERMINATE_PROCESS"},
    {0x80000003, "STATUS_BREAKPOINT"},           {0xc0000005, "STATUS_ACCESS_VIOLATION"},
    {0xc0000006, "STATUS_IN_PAGE_ERROR"},        {0xc0000017, "STATUS_NO_MEMORY"},
    {0xc000001d, "STATUS_ILLEGAL_INSTRUCTION"},  {0xc0000094, "STATUS_INTEGER_DIVIDE_BY_ZERO"},
    {0xc00000fd, "STATUS_STACK_OVERFLOW"},       {0xc000013a, "STATUS_CONTROL_C_EXIT"},
    {0xc0000142, "STATUS_DLL_INIT_FAILED"},      {0xc0000374, "STATUS_HEAP_CORRUPTION"},
    {0xc0000409, "STATUS_STACK_BUFFER_OVERRUN"}, {0xe06d7363, "an uncaught C++ exception"}};

// The loader's ways of saying that something is not installed.
inline const std::map<std::uint32_t, const char*> loader_failures = {
    {0xc000007b, "a DLL that it needs is for another architecture"},
    {0xc0000135, "a DLL that it needs was not found"},
    {0xc0000139, "a DLL that it needs lacks a function"}};

}  // namespace fftcheck::os
