"""Settings, scenarios and boards, and the reading of users' files."""
