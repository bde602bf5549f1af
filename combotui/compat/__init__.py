"""Released names that have moved, or that the product no longer uses. Only `combotui/__init__.py` imports this."""
