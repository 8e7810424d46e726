find_package(nlohmann_json REQUIRED GLOBAL)

rumple_layer(formats PUBLIC rumple_geometry PRIVATE nlohmann_json::nlohmann_json)
