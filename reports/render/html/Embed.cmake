# Assembles page/ and Chart.js into one page, and writes that as C++ (page_writer.hpp).
# Run with -DPAGE=<folder> -DCHART_JS=<file> -DOUT=<file>.
cmake_minimum_required(VERSION 3.22)

# Sets `variable` to the files' text. They share one scope, and main.js starts the page once all
# of them have been read.
function(read_all variable)
  set(all "")
  foreach(file IN LISTS ARGN)
    file(READ ${file} text)
    string(APPEND all "${text}\n")
  endforeach()
  set(${variable} "${all}" PARENT_SCOPE)
endfunction()

function(as_bytes variable hex)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
  set(${variable} "${bytes}" PARENT_SCOPE)
endfunction()

file(GLOB scripts ${PAGE}/*.js)
file(GLOB styles ${PAGE}/*.css)
read_all(script ${CHART_JS} ${scripts})
read_all(style ${styles})
string(PREPEND script "'use strict';\n")
if(script MATCHES "</[sS][cC][rR][iI][pP][tT]|<!--")
  message(FATAL_ERROR "a script holds text that would end its element in the page")
endif()
string(SHA256 digest "${script}")
as_bytes(digest ${digest})

file(READ ${PAGE}/page.html page)
string(REPLACE "{{style}}" "${style}" page "${page}")
string(FIND "${page}" "{{data}}" middle)
string(SUBSTRING "${page}" 0 ${middle} head)
string(SUBSTRING "${page}" ${middle} -1 tail)
string(REPLACE "{{data}}" "" tail "${tail}")
string(REPLACE "{{script}}" "${script}" tail "${tail}")

set(source "#include \"reports/render/html/page_writer.hpp\"\nnamespace fftcheck {\n")
foreach(part head tail)
  string(HEX "${${part}}" hex)
  as_bytes(bytes ${hex})
  string(APPEND source "std::string_view page_${part}() {\n"
         "  static const unsigned char bytes[] = {${bytes}};\n"
         "  return {reinterpret_cast<const char*>(bytes), sizeof bytes};\n}\n")
endforeach()
file(WRITE ${OUT}
     "${source}std::array<std::uint8_t, 32> page_script_sha256() { return {${digest}}; }\n}\n")
