"""The floor, the dock, the dirt, and a round body that moves among them."""
