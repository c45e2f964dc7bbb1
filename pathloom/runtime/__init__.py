"""What any part may need of the process that it runs in."""
