"""Erasing a player: the one change that alters rows, and cannot be undone. docs/erasing.md says what it promises."""
