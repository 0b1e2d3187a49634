"""`--price`: from tokens to money."""

import math
from collections.abc import Sequence

from unfounded.errors import InputError

_FREE = "local:"


class Prices:
    """From `IN,OUT` for every hosted model, and `MODEL=IN,OUT` for one. Each is the price of a million tokens."""

    def __init__(self, given: str | Sequence[str] | None) -> None:
        self._by_model: dict[str, tuple[float, float]] = {}
        for text in [given] if isinstance(given, str) else given or ():
            model, _, pair = str(text).rpartition("=")
            try:
                read, written = (float(part.strip(" $")) for part in pair.split(","))
            except ValueError:
                read = written = math.nan
            if not (0 <= read < math.inf and 0 <= written < math.inf):
                raise InputError(
                    f"--price needs IN,OUT for a million tokens, such as 2.50,10 or MODEL=2.50,10, and got {pair!r}."
                )
            self._by_model[model.strip()] = read, written

    def __bool__(self) -> bool:
        return bool(self._by_model)

    def require_known(self, models: Sequence[str]) -> None:
        if not all(any(_is_named(model, name) for model in models) for name in self._by_model if name):
            raise InputError(f"--price names a model that this run lacks. It has: {', '.join(models) or 'none'}.")

    def cost(self, model: str, input_tokens: int, output_tokens: int) -> float | None:
        """None where no price was given."""
        own = (price for name, price in self._by_model.items() if _is_named(model, name))
        price = next(own, (0, 0) if self and model.startswith(_FREE) else self._by_model.get(""))
        return price and (input_tokens * price[0] + output_tokens * price[1]) / 1e6


def money(cost: float | None) -> str:
    if cost is None:
        return "no price"
    return f"${cost:,.2f}" if cost >= 0.1 or not cost else f"${cost:.4f}"


def _is_named(model: str, name: str) -> bool:
    """A model's name in reports may go on with its address and its manner."""
    return model == name or model.startswith((f"{name}@", f"{name} ("))
