"""A file for each kind of dataset."""
