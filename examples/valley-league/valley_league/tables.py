"""The figures of the Valley League's rules."""

START = 1200
NOVICE_GAMES = 10
NOVICE_FACTOR = 2.0
CLASSES = (("Summit", 1800), ("Ridge", 1400), ("Meadow", 0))
