"""The modules that released pickles name, which `pickle` imports under those names."""

from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

_ROWS = "br_enn cnn compact coop editing instance_selection local_sets mltl mlul random_rows"
_PROTOTYPES = "kmeans mchen mrhc mrsp1 mrsp3"
MOVED = {
    "classifiers.neighbours": "neighbours.index",
    "classifiers.space": "neighbours.space",
    "selection": "reducers.rows",
    "selection.paris": "reducers.paris.selector",
    "selection.undersampling": "reducers.rows.undersampling",
    **{f"selection.{name}": f"reducers.rows.{name}" for name in _ROWS.split()},
    "prototypes": "reducers.prototypes",
    **{f"prototypes.{name}": f"reducers.prototypes.{name}" for name in _PROTOTYPES.split()},
}


class OldNames:
    """An import hook. An old module holds the classes of its new home."""

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        package, _dot, inner = name.partition(".")
        if package != "mlreduce" or inner not in MOVED:
            return None
        return ModuleSpec(name, self, is_package="." not in inner)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        home = vars(import_module(f"mlreduce.{MOVED[module.__name__.partition('.')[2]]}"))
        vars(module).update({name: each for name, each in home.items() if isinstance(each, type)})
