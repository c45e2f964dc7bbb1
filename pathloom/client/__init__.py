"""The client of a lab's service."""
