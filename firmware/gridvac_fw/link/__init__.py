"""The serial link: frames, messages, and the end that runs on the board.

In `serve`, a request passes through `console` (bytes), `codec` (frames) and `responder` (retries),
to `session` (agents) or `robot_session` (the robot).
"""
