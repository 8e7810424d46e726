# A script that writes OUTPUT, which defines engine_digest(), from the files that LIST names and from
# the text SETTINGS. A restart point is bytes of the solver's memory, so any change makes it another's.
file(STRINGS ${LIST} sources ENCODING UTF-8)
set(all "${SETTINGS}")
foreach(source IN LISTS sources)
    file(SHA256 ${source} digest)
    string(APPEND all ${digest})
endforeach()
string(SHA256 digest "${all}")
string(SUBSTRING ${digest} 0 8 digest)
file(WRITE ${OUTPUT} "#include <string_view>
namespace rumple::graph {
std::string_view engine_digest() { return \"${digest}\"; }
}
")
