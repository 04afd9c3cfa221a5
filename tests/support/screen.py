"""Qt's offscreen platform has one screen of 800 by 800, unless it is given another."""

import json
import os
from pathlib import Path

# A colon would end Qt's option, so on Windows the file must be on the current drive, as temporary ones may not be.
DIRECTORY = Path(__file__).parents[1] / "build"


def create_offscreen_platform(width, height):
    """Return the Qt platform string for an offscreen screen of `width` by `height` pixels."""
    screen = {"name": "test", "x": 0, "y": 0, "width": width, "height": height, "logicalDpi": 96, "logicalBaseDpi": 96}
    DIRECTORY.mkdir(exist_ok=True)
    (path := DIRECTORY / f"screen-{width}x{height}.json").write_text(json.dumps({"screens": [screen]}))
    return f"offscreen:configfile={os.path.splitdrive(path)[1]}"
