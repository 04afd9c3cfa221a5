"""Random corruption of nested data."""

import copy

EDGE_CASE_VALUES = [None, True, -1, 0, 7, 10**30, 1.5, "", "x", "../../x", "{a}", "a9", [], [[]], ["x"], {}, {"x": {}}]


def corrupt_value(data, rng, edge_case_values=EDGE_CASE_VALUES):
    data, locations = copy.deepcopy(data), []

    def collect_locations(value):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            locations.append((value, key, item))
            if isinstance(item, dict | list):
                collect_locations(item)

    collect_locations(data)
    if locations:
        holder, key, _item = rng.choice(locations)
        if rng.random() < 0.3:
            del holder[key]
        else:
            holder[key] = copy.deepcopy(
                rng.choice(edge_case_values) if rng.random() < 0.7 else rng.choice(locations)[2]
            )
    return data
