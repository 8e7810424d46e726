rumple_layer(collision PUBLIC rumple_geometry)
