"""A Create 2 or Roomba 600, as its serial port shows it."""
