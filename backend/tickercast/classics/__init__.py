"""The widely copied recipes, flaws included, each beside the baseline that it leaves out."""
