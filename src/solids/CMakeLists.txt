rumple_layer(solids PUBLIC rumple_collision)
