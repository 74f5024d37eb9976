"""What a target is, the target in this process, and finding users' agents."""
