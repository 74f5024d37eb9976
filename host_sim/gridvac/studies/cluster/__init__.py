"""A study on Dask: the client sends a bundle and batches, which a worker gives to its child."""
