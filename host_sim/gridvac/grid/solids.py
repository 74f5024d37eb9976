"""What `World.solid` holds. A compiled module can make C constants only of what it imports."""

FREE, WALL, ROBOT, OBSTACLE = 0, 1, 2, 3
