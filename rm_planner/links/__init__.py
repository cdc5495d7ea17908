"""Numberlink: join equal labels by paths that cover the grid. See docs/links.md."""
