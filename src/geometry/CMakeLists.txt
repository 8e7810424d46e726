rumple_layer(geometry PUBLIC rumple_core)
