"""A Raspberry Pi Pico emulated by rp2040py, in this process and in the chip's own time."""
