# find_package(rumple) gives rumple::rumple; and rumple::gpu, if that was built.
include(CMakeFindDependencyMacro)
find_dependency(fmt)
find_dependency(hwy)
find_dependency(TBB)
include(${CMAKE_CURRENT_LIST_DIR}/rumple-targets.cmake)
