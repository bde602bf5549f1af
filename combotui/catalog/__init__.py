"""Buildings and items: from their tables to arrays, and to descriptions."""
