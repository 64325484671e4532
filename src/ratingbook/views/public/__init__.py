"""What the public may see of a book: its lists, players and events, with private details left out."""
