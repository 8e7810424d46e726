rumple_layer(rigid PUBLIC rumple_solids)
