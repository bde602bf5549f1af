"""The C# plugin that writes the game's state, and its installer."""
