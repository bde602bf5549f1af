"""The files that combotui reads and writes."""
