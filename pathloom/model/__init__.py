"""The things that Pathloom computes on. Nothing here imports a method or a format."""
