"""Emulated devices that are served on a serial port."""
