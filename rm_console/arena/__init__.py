"""The page on which people play a simulated duel. It shares the phone console's server."""
