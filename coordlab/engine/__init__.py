"""The games as pure state machines: no sockets, no database, no clock of their own."""
