"""What members can ask of the lab, alike from the API and the web page."""
