rumple_layer(water PUBLIC rumple_core)
