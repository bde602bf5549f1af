"""What heirlooms, consumables and wares are worth."""
