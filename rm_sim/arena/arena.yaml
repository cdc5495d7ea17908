# An arena, in metres and radians from its middle. All that is listed is red's. Blue gets the same,
# turned by half a turn. See docs/playing.md.

walls: {length: 12, width: 8, height: 0.6}

cover:  # boxes, by their middle
  - {x: -3.4, y: 0.0, length: 0.25, width: 1.2, height: 0.5}
  - {x: -1.2, y: -0.5, length: 0.25, width: 1.0, height: 0.5}
  - {x: -0.4, y: -3.4, length: 0.8, width: 0.8, height: 0.5}

ramps:  # by the middle of the foot; the crest is a platform
  - {x: -3.6, y: 3.3, heading: 0, length: 1.5, width: 1.4, height: 0.33, crest: 1.4}

infantry:  # their starts, and the points that a simple opponent drives through
  - x: -5.0
    y: -2.4
    route: [[-2.6, -2.2], [-0.6, -1.9], [1.0, -2.0]]
  - x: -4.6
    y: 1.6
    route: [[-2.4, 1.4], [-2.3, -0.9]]

sentry:  # the middle of its rail; it watches the rail's left
  - {x: -5.3, y: 0.0, heading: -1.5708, travel: 3.15, height: 1.4}

drone:  # its pad; the guide rope runs along the heading
  - {x: -4.9, y: -3.3, heading: 0, route: [[-3.0, -3.2], [-1.0, -3.0], [-2.0, -2.8]]}
