"""The door of the network games: it gathers people who are really there, and seats them."""
