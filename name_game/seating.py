"""Draws a network, and who sits where."""

from random import Random

from models.networks import Edges, draw_joined_seats, draw_network, seats_for

from .messages import Role, Seated
from .settings import NameGameSettings


def seat_everyone(settings: NameGameSettings, people: list[str], rng: Random) -> Seated:
    bots, confederates = settings.bots, settings.confederate_seats
    if settings.underfilled == "fill_with_bots":
        bots += settings.people_seats - len(people)
    else:  # a smaller network keeps its share of confederates
        shrunk_to = (len(people) + bots) / (settings.players - confederates)
        confederates = max(seats_for(shrunk_to, confederates), min(confederates, 1))
    seats: list[tuple[Role | None, str | None]] = [("human", person) for person in people]
    seats += [("bot", None) for _ in range(bots)]
    seats += [("confederate", None) for _ in range(confederates)]

    edges: Edges | None = None
    if settings.network == "custom":
        edges = settings.custom_edges()
    elif settings.network != "complete":
        edges = draw_network(settings.network, len(seats), rng, settings.degree, settings.rewiring)
    rng.shuffle(seats)
    if edges and settings.network == "custom" and len(seats) < settings.players:
        taken = draw_joined_seats(settings.players, edges, len(seats), rng)
        occupants = dict(zip(taken, seats, strict=True))
        seats = [occupants.get(number, (None, None)) for number in range(settings.players)]

    orders = [rng.sample(settings.name_list, len(settings.name_list)) for _ in seats]
    stock = settings.new_learner().rule.stock if bots or confederates else 0
    first_names = [
        settings.think_of(rng, stock) if role and not person else None for role, person in seats
    ]
    dice = [rng.getrandbits(48) for _ in seats]
    return Seated([r for r, _ in seats], [p for _, p in seats], edges, first_names, orders, dice)
