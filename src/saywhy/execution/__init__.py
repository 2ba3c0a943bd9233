"""Going through many rows: in batches, in chunks that resume, and on a cluster."""
