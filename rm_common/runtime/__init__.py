"""Components, and what every host needs to run them."""
