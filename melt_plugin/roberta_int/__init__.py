"""RoBERTa-INT as published: both training stages, the stored model, ranking and the ablation."""
