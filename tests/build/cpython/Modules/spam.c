int slices = 3;
