"""A file for each analysis: its request, and the function that answers it."""
