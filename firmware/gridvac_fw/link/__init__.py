"""The serial link: frames, messages, and the end that runs on the board."""
