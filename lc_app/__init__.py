"""What the pages and the command line share."""

LOOPBACK = ("127.0.0.1", "localhost", "::1")  # addresses that only this computer can reach
