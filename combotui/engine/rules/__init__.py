"""Each rule of the board, written once: who is near, what a firing pays, where a card may go."""
