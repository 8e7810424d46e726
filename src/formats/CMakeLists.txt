find_package(nlohmann_json REQUIRED GLOBAL)
find_package(ICU REQUIRED GLOBAL COMPONENTS uc)
find_package(simdutf REQUIRED GLOBAL)
find_package(uriparser REQUIRED GLOBAL CONFIG COMPONENTS char)
find_package(draco REQUIRED GLOBAL)
find_package(meshoptimizer REQUIRED GLOBAL)

rumple_layer(formats PUBLIC rumple_geometry
                     PRIVATE nlohmann_json::nlohmann_json ICU::uc simdutf::simdutf
                             uriparser::uriparser draco::draco meshoptimizer::meshoptimizer)
