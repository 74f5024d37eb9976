"""The host's end of the serial link.

From the bottom up: `serial_port` moves bytes, `lockstep` makes requests of them, and `handshake`
opens a session. In a session, `remote_agents` runs agents against the grid, `remote_robot` runs the
drivers against the physical simulator, and `robot_client` commands a robot.
"""
