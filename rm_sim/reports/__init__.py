"""What a match leaves behind: reports, pictures, videos and bags."""
