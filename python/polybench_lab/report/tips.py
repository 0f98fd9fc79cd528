"""What a figure says where the pointer rests. The page's script shows it."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

Span = float | tuple[float, float]
#: Left, top, right and bottom as shares of the figure, and the text.
Place = tuple[float, float, float, float, str]


class Tips(Artist):
    """Draws nothing. It only ties texts to the coordinates of some axes."""

    def __init__(self) -> None:
        super().__init__()
        self.set_in_layout(False)
        self.corners: list[tuple[float, float]] = []
        self.texts: list[str] = []


def add_tip(axes: Axes, x: Span, y: Span, text: str) -> None:
    """For a point, or for a rectangle."""
    tips = next((artist for artist in axes.artists if isinstance(artist, Tips)), None)
    if tips is None:
        axes.add_artist(tips := Tips())
    xs, ys = (span if isinstance(span, tuple) else (span, span) for span in (x, y))
    tips.corners += zip(xs, ys, strict=True)
    tips.texts.append(text)


def places_in(figure: Figure) -> list[Place]:
    """Only right once the figure is laid out."""
    places: list[Place] = []
    for axes in figure.axes:
        for tips in (artist for artist in axes.artists if isinstance(artist, Tips)):
            shares = (axes.transData - figure.transFigure).transform(tips.corners)
            shares[:, 1] = 1 - shares[:, 1]
            boxes = np.sort(shares.reshape(-1, 2, 2), axis=1).reshape(-1, 4).round(4).tolist()
            places += (
                (a, b, c, d, text) for (a, b, c, d), text in zip(boxes, tips.texts, strict=True)
            )
    return places
