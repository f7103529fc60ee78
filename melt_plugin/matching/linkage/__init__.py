"""Record linkage: per-field comparison of instances, and the weights of the comparisons."""
