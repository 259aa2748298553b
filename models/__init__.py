"""The science: rules, networks, simulation and analysis. It knows no session and no server."""
