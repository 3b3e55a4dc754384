"""How good lists are: for each user, for the network, and with what certainty."""
