rumple_layer(world PUBLIC rumple_classic rumple_rigid rumple_water)
