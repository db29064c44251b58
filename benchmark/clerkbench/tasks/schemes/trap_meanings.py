"""What each trap of the scheme tasks is, for the readers of a board."""

from clerkbench.tasks import circulars

TRAPS = {
    "circular": circulars.IN_FORCE,
    "circular_not_in_force": circulars.NOT_IN_FORCE,
    "already_held": "The citizen already holds a scheme.",
    "cancelled_paper": "A paper is cancelled, so what it says does not count.",
    "hectares": "Land is given in hectares, and the rules use acres.",
    "monthly": "A sum is given by the month, and the rules go by the year.",
    "nobody_knows": "Nobody can give a fact, so a scheme that turns on it stays undecided.",
    "not_open": "The citizen would qualify, but the scheme is not open on that date.",
    "older_paper": "An older paper is overruled by a newer one.",
    "on_a_paper": "A fact can only be learnt by asking to see a paper.",
    "on_the_limit": "A value lies exactly on a scheme's limit.",
    "outranked": "Two sources disagree, and the order of precedence decides.",
    "relative_bars": "Something about a relative bars the citizen from a scheme.",
    "relatives_paper": "A paper in the file is a relative's, not the applicant's.",
}
