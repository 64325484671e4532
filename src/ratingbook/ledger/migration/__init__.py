"""Turning a book of format 1 into one of format 2. docs/book-format.md describes what becomes of each table."""
