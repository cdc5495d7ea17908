BrickMove[] moves  # the latest last
