"""Many runs: agents crossed with settings over the same seeds."""
