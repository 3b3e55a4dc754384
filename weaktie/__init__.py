"""See what friend recommenders do to a social network."""
