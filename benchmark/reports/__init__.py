"""Views of the store: statistics, tables and figures."""
