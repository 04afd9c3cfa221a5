"""What the import contracts in pyproject.toml cannot express."""

from graphlib import TopologicalSorter

import grimp


def test_no_modules_import_each_other_in_a_cycle():
    graph = grimp.build_graph("vigilance_desktop", cache_dir=None)  # Includes imports in functions and for typing.
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    order = list(TopologicalSorter(imports).static_order())
    assert order.index("vigilance_desktop.model.game") < order.index("vigilance_desktop.ui.app.controller")
