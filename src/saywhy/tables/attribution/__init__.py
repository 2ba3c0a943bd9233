"""One weight for each original column: exact, sampled, or by LIME."""
