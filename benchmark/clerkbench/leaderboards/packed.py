"""Long lists kept compressed in a scorecard, so that a board's memory does not grow with its models' mistakes."""

import zlib
from base64 import b64decode, b64encode


def pack(text: str) -> str:
    return b64encode(zlib.compress(text.encode(), 1)).decode() if text else ""


def unpack(packed: str) -> str:
    return zlib.decompress(b64decode(packed)).decode() if packed else ""
