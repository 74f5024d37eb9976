"""Cell moves from wheels: odometry, manoeuvres, docking and safety."""
