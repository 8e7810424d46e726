find_package(fmt REQUIRED GLOBAL)
find_package(hwy REQUIRED GLOBAL)
find_package(TBB REQUIRED GLOBAL)

rumple_layer(core PUBLIC fmt::fmt PRIVATE TBB::tbb)
