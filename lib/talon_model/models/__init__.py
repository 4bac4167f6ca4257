"""Obtaining models, building their graphs and running them in child processes."""
