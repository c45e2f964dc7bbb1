"""What a lab knows, in the ids of one network."""
