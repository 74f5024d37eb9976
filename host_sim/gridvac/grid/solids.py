"""What a cell of `World.solid` holds.

They have a module of their own because a compiled module can make C constants only of imports.
"""

FREE, WALL, ROBOT, OBSTACLE = 0, 1, 2, 3
