"""The method interface, and how methods are found, loaded and checked."""
