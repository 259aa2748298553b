"""What the models predict: exactly where that is possible, and otherwise by simulation."""
