"""Lists, player records and explanations as data, for the command line and the web site alike."""
