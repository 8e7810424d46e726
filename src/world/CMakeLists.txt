rumple_layer(world PUBLIC rumple_deformable rumple_rigid)
