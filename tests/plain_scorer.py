"""The simple model, written for clarity and scored from scratch each time. The fast engine is held to it."""

from decimal import ROUND_HALF_UP, Decimal


class PlainScorer:
    def __init__(self, rules, board):
        self.rules, self.board = {piece.tag: piece for piece in rules.pieces}, board
        self.standing = {spot: (self.rules[b.tag], b) for spot, b in board.standing().items()}

    def neighbourhood(self, spot, radius):
        def inside(dx, dy):
            return max(abs(dx), abs(dy)) == 1 if radius is None else 0 < dx * dx + dy * dy < radius * radius + radius

        tiles = ((x, y) for x in range(self.board.width) for y in range(self.board.height))
        return [(x, y) for x, y in tiles if inside(x - spot[0], y - spot[1])]

    def categories(self, spot):
        piece, live = self.standing[spot]
        return piece.categories if live.categories is None else live.categories

    def range(self, spot):
        piece, live = self.standing[spot]
        return piece.range if live.range is None else live.range

    def rate(self, payer, spot):
        if spot not in self.standing:
            return payer.tile_type_scores.get(self.board.terrain[spot[1]][spot[0]], 0)
        target = self.standing[spot][0]
        by_category = [payer.category_scores[c] for c in self.categories(spot) if payer.category_scores.get(c)]
        otherwise = by_category[0] if by_category else payer.rarity_scores.get(target.rarity, 0)
        return payer.tag_scores.get(target.tag, otherwise)

    def scored(self, spot):
        piece, live = self.standing[spot]
        if piece.fidelity == "unknown" or piece.reach == "None":
            return 0
        tiles = self.neighbourhood(spot, None if piece.reach == "Adjacent" else self.range(spot))
        raw = piece.self_score if piece.reach == "SelfOnly" else sum(self.rate(piece, tile) for tile in tiles)
        return int(Decimal(raw * (1 if live.multiplier is None else live.multiplier)).quantize(1, ROUND_HALF_UP))

    def woken(self, spot, levels):
        piece, live = self.standing[spot]
        if levels == 0 or not piece.activates:
            return 0
        tiles = self.neighbourhood(spot, None if piece.reach == "Adjacent" else max(1, self.range(spot)))
        candidates = [
            tile
            for tile in tiles
            if tile in self.standing
            and self.standing[tile][0].can_be_activated
            and (not piece.category_scores or piece.category_scores.keys() & set(self.categories(tile)))
        ]
        count = piece.activation_count if live.activation_count is None else live.activation_count
        share = min(1, count / len(candidates)) if count and candidates else 1
        return share * sum(self.scored(tile) + self.woken(tile, levels - 1) for tile in candidates)

    def week(self):
        return sum(
            (self.scored(spot) + self.woken(spot, 2))
            / max(1, piece.cooldown if live.cooldown is None else live.cooldown)
            for spot, (piece, live) in self.standing.items()
        )

    def allows(self, piece, spot):
        if spot in self.standing or spot in self.board.blocked:
            return False
        if piece.tile_types and self.board.terrain[spot[1]][spot[0]] not in piece.tile_types:
            return False
        nearby = [self.standing[tile][0] for tile in self.neighbourhood(spot, piece.range) if tile in self.standing]
        return not (piece.same_type_restricted and piece in nearby)
