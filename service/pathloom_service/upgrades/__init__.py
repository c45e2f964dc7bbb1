"""What migrations do after their statements. Each module declares a ``Step``."""
