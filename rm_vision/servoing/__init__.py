"""Following bricks and piles from image to image, and steering by them."""
