"""What is asked of one file: the user's options, and what `load` knows from other files."""

from dataclasses import dataclass
from typing import Any, Literal

from mlreduce.datasets.dataset import Dataset
from mlreduce.datasets.layout import Layout
from mlreduce.datasets.options import INHERITED, Options, plain_option


@dataclass(frozen=True)
class Request(Options):
    template: Dataset | None = None  # what `like` names
    part: Literal["both", "features", "labels"] = "both"
    keys: tuple[str, ...] = ()  # the columns that identify the rows in the file of labels

    @property
    def layout(self) -> Layout | None:
        """The template's. Without one, each of its features is a column of numbers."""
        if self.template is None:
            return None
        return self.template.layout or Layout.of_numbers(self.template.feature_names)

    @property
    def inherited(self) -> dict[str, Any]:
        return {
            name: value for name in INHERITED if (value := getattr(self, name)) not in (None, ())
        }

    @property
    def of_template(self) -> dict[str, Any]:
        """The options that the template passes on."""
        options = self.template.layout.options if self.template and self.template.layout else {}
        return {name: plain_option(name, value) for name, value in options.items()}

    @property
    def only_input(self) -> str | None:
        """The name of the template's column, if all its features come from one."""
        inputs = layout.inputs if (layout := self.layout) and self.part != "labels" else ()
        return inputs[0].name if len(inputs) == 1 else None
