"""A review that can draw itself."""

from searchrisk.reviews.results import Findings


class Review(Findings):
    def to_html(self) -> str:
        """One page that holds its own pictures."""
        from searchrisk.reviews.page import review_page

        return review_page(self)

    def to_svg(self) -> str:
        """The players' chances over the game, with the worst decisions numbered."""
        from searchrisk.reviews.page import review_chart

        return review_chart(self)

    _repr_svg_ = to_svg
