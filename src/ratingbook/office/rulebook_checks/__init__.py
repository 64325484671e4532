"""The checks that any rulebook should pass, ours or another package's."""
