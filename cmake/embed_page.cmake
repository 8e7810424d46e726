# A script that writes OUTPUT, which defines page_file() for the files in FOLDER.
file(GLOB files ${FOLDER}/*)
set(cases "")
foreach(file IN LISTS files)
    cmake_path(GET file FILENAME name)
    file(READ ${file} text)
    string(APPEND cases "    if (name == \"${name}\") return R\"page(${text})page\"sv;\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"studio/server/page.h\"
std::string_view rumple::studio::page_file(std::string_view name) {
    using namespace std::literals;
${cases}    return {};
}
")
