"""Why a rating is not what a list said. docs/book.md states the rule by which the difference is split."""
