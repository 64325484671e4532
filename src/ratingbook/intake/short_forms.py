"""Short forms of first names that do not simply begin the full name, as Mike does not begin Michael."""

from functools import cache
from itertools import permutations

_FAMILIES = """
abigail abby; albert bert bertie; alexander alex sasha sandy xander; alexandra alex sasha sandra lexi;
alfred alfie fred; andrew andy drew; anthony tony; antonio toni tony; barbara babs; benjamin benny benji;
catherine cathy kate katie kit;
charles charlie chuck chas; charlotte charlie lottie; christopher kit; daniel danny; david dave davy; deborah debbie;
dmitri dima; dmitry dima; dorothy dot; edward ted teddy ned eddie; eleanor ellie nora; elizabeth liz lizzie beth betty;
francis frank; francisco paco; frederick freddie; gerald gerry jerry; giuseppe beppe; harold harry hal;
henry harry hank hal; jacob jake; james jim jimmy jamie; jennifer jenny; johannes hans; john jack johnny; jose pepe;
joseph joe joey; joshua josh; katherine kathy kate katie kit; kenneth kenny; lawrence larry; leonard len lenny;
margaret maggie meg peggy; matthew matty; michael mike mick mickey mikey; mikhail misha; nathaniel nate;
nicholas nick nicky; oliver ollie; patricia patty trish; patrick paddy; rebecca becky becca;
richard dick rick ricky richie; robert bob bobby robbie bert; ronald ronnie; samuel sammy; stephen steve;
susan sue susie; theodore ted teddy; thomas tom tommy; timothy timmy; victoria vicky tori; vladimir volodya vova;
william bill billy willie liam; zachary zack zak
"""


@cache
def short_form_pairs() -> frozenset[tuple[str, str]]:
    """Return every two first names that may be one person's, both ways round and in lower case."""
    return frozenset(pair for family in _FAMILIES.split(";") for pair in permutations(family.split(), 2))
