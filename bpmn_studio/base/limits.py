"""Sizes past which input is refused, with a message that names the limit."""

MESSAGE_CHARACTERS = 10_000
FILE_BYTES = 20 * 1024 * 1024
UNZIPPED_BYTES = 100 * 1024 * 1024
NODES = 2_000
SUB_PROCESS_DEPTH = 20
REPAIRS = 3
REQUESTS_PER_TURN = 6
