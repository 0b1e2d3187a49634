"""From a name as a registry writes it to the form that is mixed."""

import html
import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from unfounded.corpus.entries import normalised
from unfounded.corpus.names.registry import Domain, RealName
from unfounded.tables import column_key

LONGEST_NAME = 500  # characters, with authors and doses

# The values of a `kingdom` column, and the words that a user may put before a path.
DOMAIN_NAMES: dict[str, Domain] = {
    **dict.fromkeys(("animal", "animals", "animalia", "metazoa"), "animal"),
    **dict.fromkeys(("plant", "plants", "plantae", "viridiplantae"), "plant"),
    **dict.fromkeys(("bacterium", "bacteria", "eubacteria", "monera"), "bacterium"),
    **dict.fromkeys(("medicine", "medicines"), "medicine"),
}

# A genus, perhaps a (subgenus), an epithet, and whatever follows.
_BINOMIAL = re.compile(r"([^\W\d_]{2,}) (?:\([^\W\d_]+\) )?([^\W\d_]{2,}(?:-[^\W\d_]+)?)(?![\w-])(.*)")
_NOT_EPITHETS = {"sp", "spp", "cf", "aff", "var", "subsp", "subg", "sect", "de", "van", "von", "du", "ex"}
# After the epithet: a third name that is not a part of an author's, or a rank such as "var."
_BELOW_SPECIES = re.compile(r"^ (?!(?:de|van|von|du) )[a-z]{2}| (?:var|subsp|ssp|f)\. [a-z]{3}")
_NOT_IN_USE = re.compile(r"synonym|invalid|unaccepted|not accepted|misapplied|alternat|nomen|doubtful")
_DECORATION = re.compile(r"</?[a-zA-Z]{1,6}>|[*™®]")  # species are set in italics
_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")


class Taxon(NamedTuple):
    """A row of a checklist. Only `name` is always there; the family and the kingdom may be found among its parents."""

    name: str
    id: str = ""
    parent: str = ""
    rank: str = ""
    status: str = ""
    kingdom: str = ""
    family: str = ""


def species_name(written: str, domain: Domain | None, family: str = "") -> Iterator[RealName]:
    """`Genus epithet`, without subgenus or authors. A subspecies only rules out the name of its species."""
    text = _tidied(written).replace("_", " ").replace("× ", "").replace("×", "").replace(" x ", " ")
    text = text.removeprefix("Candidatus ")
    found = _BINOMIAL.fullmatch(text.lower() if text.isupper() else text)
    if found and found[2].lower() not in _NOT_EPITHETS:
        genus, epithet, rest = found.groups()
        # A capital on the second word is either an author after a genus, or a list typed in title case.
        is_species = epithet.islower() and not _BELOW_SPECIES.search(rest)
        yield RealName(f"{genus.capitalize()} {epithet.lower()}", domain if is_species else None, family.casefold())


def medicine_name(written: str) -> Iterator[RealName]:
    """The name without brackets and doses. A combination is not mixed, but each of its parts is ruled out."""
    text = _BRACKETED.sub(" ", _tidied(written).casefold())
    parts = [
        " ".join(word for word in part.split() if not any(map(str.isdigit, word))) for part in re.split("[,&;/]", text)
    ]
    for part in filter(None, parts):
        yield RealName(part, "medicine" if len(parts) == 1 else None)
        yield from map(RealName, part.split())


def names_of_taxa(taxa: Iterable[Taxon], default: Domain | None) -> Iterator[RealName]:
    """The names in a checklist. `default` is the domain of rows whose kingdom the checklist does not give."""
    higher: dict[str, Taxon] = {}
    waiting = []
    for taxon in taxa:
        rank = taxon.rank.casefold()
        if rank not in ("", "species"):
            if taxon.id and not rank.endswith(("species", "variety", "form")):
                higher[taxon.id] = taxon._replace(rank=rank)
            yield from species_name(taxon.name, None)
        elif _NOT_IN_USE.search(taxon.status.casefold()):
            yield from species_name(taxon.name, None)
        elif taxon.parent and not (taxon.kingdom and taxon.family):
            waiting.append(taxon)  # its parents may come later in the file
        else:
            yield from _placed(taxon, {}, default)
    for taxon in waiting:
        yield from _placed(taxon, higher, default)


def _placed(taxon: Taxon, higher: dict[str, Taxon], default: Domain | None) -> Iterator[RealName]:
    kingdom, family = taxon.kingdom, taxon.family
    ancestor, visited = higher.get(taxon.parent), set()
    while ancestor and ancestor.id not in visited and not (kingdom and family):
        visited.add(ancestor.id)
        own_name = ancestor.name.partition(" ")[0]
        kingdom = kingdom or ancestor.kingdom or (own_name if ancestor.rank == "kingdom" else "")
        family = family or ancestor.family or (own_name if ancestor.rank == "family" else "")
        ancestor = higher.get(ancestor.parent)
    domain = DOMAIN_NAMES.get(column_key(kingdom)) if kingdom else default
    return medicine_name(taxon.name) if domain == "medicine" else species_name(taxon.name, domain, family.strip())


def _tidied(written: str) -> str:
    text = unicodedata.normalize("NFKC", _DECORATION.sub("", html.unescape(normalised(written[:LONGEST_NAME]))))
    return " ".join("".join(char for char in text if char.isprintable() or char.isspace()).split())
