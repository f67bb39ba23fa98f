"""One row's k nearest neighbours in every class of every target, with Weka's ties.

Weka scans the rows in order, and a strictly closer one replaces the first slot that holds the
worst distance. Which tied rows survive depends on that whole history, so the scan is replayed.
"""

import numpy as np

from mlreduce.kernels.compiling import hot_kernel, inline, kernel


def class_lists(targets: np.ndarray) -> tuple[np.ndarray, ...]:
    """Number the classes of all targets consecutively, and list their rows.

    Returns each row's classes, the class sizes, each target's largest class, and the rows of the
    other classes with their offsets. A largest class needs no list: it is found in a shared scan.
    """
    count, width = targets.shape[1], int(targets.max()) + 1
    first = np.arange(count, dtype=np.int32) * width
    classes = np.ascontiguousarray(targets + first, dtype=np.int32)
    sizes = np.bincount(classes.ravel(), minlength=count * width)
    largest = first + sizes.reshape(count, width).argmax(axis=1)
    rows, target = np.nonzero(classes != largest)
    listed = classes[rows, target]
    members = rows[np.argsort(listed, kind="stable")].astype(np.uint32)
    starts = np.append(0, np.bincount(listed, minlength=len(sizes)).cumsum())
    return classes, sizes, largest, members, starts


@inline
def _insert(
    slots: np.ndarray,
    nearest: np.ndarray,
    found: np.ndarray,
    group: int,
    slot: int,
    row: int,
    distance: float,
) -> tuple[int, float]:
    """Store a row. Returns the slot for the next one, and the distance that it must beat."""
    slots[group, slot], nearest[group, slot] = distance, row
    k = slots.shape[1]
    if found[group] < k:
        found[group] += 1
        if found[group] < k:
            return found[group], np.inf
    slot, worst = 0, slots[group, 0]
    for at in range(1, k):
        farther = slots[group, at] > worst
        slot = at if farther else slot
        worst = slots[group, at] if farther else worst
    return slot, worst


@kernel
def find_neighbours(
    distances: np.ndarray, lists: tuple, slots: np.ndarray, nearest: np.ndarray, found: np.ndarray
) -> None:
    """Fill nearest[c, :found[c]] for each class c. `slots` is scratch space of the same shape."""
    classes, _, largest, members, starts = lists
    found[:] = 0
    _scan_lists(distances, members, starts, slots, nearest, found)
    next_slot, worst = np.zeros(len(largest), np.int64), np.full(len(largest), np.inf)
    _scan_together(distances, classes, largest, next_slot, worst, slots, nearest, found)


@hot_kernel
def _scan_lists(
    distances: np.ndarray,
    members: np.ndarray,
    starts: np.ndarray,
    slots: np.ndarray,
    nearest: np.ndarray,
    found: np.ndarray,
) -> None:
    for group in range(len(found)):
        slot, worst = 0, np.inf
        for at in range(starts[group], starts[group + 1]):
            row = members[at]
            if distances[row] < worst:
                slot, worst = _insert(slots, nearest, found, group, slot, row, distances[row])


@hot_kernel
def _scan_together(
    distances: np.ndarray,
    classes: np.ndarray,
    largest: np.ndarray,
    next_slot: np.ndarray,
    worst: np.ndarray,
    slots: np.ndarray,
    nearest: np.ndarray,
    found: np.ndarray,
) -> None:
    """Most rows are too far for any target's largest class, and cost one comparison for all."""
    bound = np.inf
    for row in range(len(distances)):
        distance = distances[row]
        if distance >= bound:
            continue
        bound = -np.inf
        for target in range(len(largest)):
            if distance < worst[target] and classes[row, target] == largest[target]:
                next_slot[target], worst[target] = _insert(
                    slots, nearest, found, largest[target], next_slot[target], row, distance
                )
            bound = max(bound, worst[target])
