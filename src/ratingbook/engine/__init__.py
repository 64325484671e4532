"""Puts games in order, runs a rulebook over them, and returns ratings, history and working."""
