from gridvac_fw.agents.cleaner import Cleaner


class Patrol(Cleaner):
    """Goes round and round a floor where dirt comes back."""
