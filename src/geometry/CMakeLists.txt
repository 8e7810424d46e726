rumple_find_package(Eigen3)

rumple_layer(geometry PUBLIC rumple_core PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen>)
