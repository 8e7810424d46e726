# What `cmake --install` and a wheel hold. Examples, shaders, the studio's page and the scripts for
# OpenUSD are inside the programs.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

foreach(program rumple rumple-studio rumple-fbx)
    if(TARGET ${program} AND SKBUILD)
        install(TARGETS ${program} DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT wheel)
    elseif(TARGET ${program})
        install(TARGETS ${program} COMPONENT programs)
    endif()
endforeach()

foreach(layer IN LISTS library_layers)
    set_target_properties(rumple_${layer} PROPERTIES EXPORT_NAME ${layer})
    install(TARGETS rumple_${layer} EXPORT rumple COMPONENT library
            INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
endforeach()
set_target_properties(rumple_world PROPERTIES EXPORT_NAME rumple)
add_library(rumple::rumple ALIAS rumple_world)
if(TARGET rumple_gpu)
    add_library(rumple::gpu ALIAS rumple_gpu)
endif()

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/rumple)
write_basic_package_version_file(rumple-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT rumple NAMESPACE rumple:: FILE rumple-targets.cmake DESTINATION ${package} COMPONENT library)
install(FILES cmake/rumple-config.cmake ${PROJECT_BINARY_DIR}/rumple-config-version.cmake
        DESTINATION ${package} COMPONENT library)
install(DIRECTORY include/rumple TYPE INCLUDE COMPONENT library)
install(FILES docs/scene.schema.json DESTINATION ${CMAKE_INSTALL_DATADIR}/rumple COMPONENT library)
