"""`bench list`."""

from benchmark.cli import options


def list_all(plugins: options.Plugins = None) -> None:
    """Show the methods, suites and configs."""
    from benchmark.config import list_configs
    from benchmark.data.suites import list_suites
    from benchmark.plugins.registry import Registry

    registry = Registry(plugins or ())
    sections = {
        "Methods": {name: plugin.summary for name, plugin in sorted(registry.plugins.items())},
        "Variants": {name: spec.label for name, spec in sorted(registry.variants.items())},
        "Suites": list_suites(),
        "Configs": list_configs(),
    }
    width = max(len(name) for entries in sections.values() for name in entries)
    for title, entries in sections.items():
        print(title, *(f"  {name:{width}}  {text}" for name, text in entries.items()), "", sep="\n")
