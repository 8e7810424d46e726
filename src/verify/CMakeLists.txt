rumple_layer(verify PUBLIC rumple_graph PRIVATE simdutf::simdutf)
