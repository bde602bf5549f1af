"""The `search` planner: candidate moves raced over rollouts."""
