"""A study on Dask: the client sends a parcel and batches, which a worker gives to its child."""
