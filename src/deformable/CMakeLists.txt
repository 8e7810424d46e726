rumple_layer(deformable PUBLIC rumple_solids)
