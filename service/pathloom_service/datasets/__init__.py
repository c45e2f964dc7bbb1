"""The store as a source of knowledge, and the storing of what has been read."""
