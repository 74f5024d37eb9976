"""The robot on its own: its jobs, its commands, its log and its calibration."""
