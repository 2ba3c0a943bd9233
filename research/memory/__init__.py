"""The experiments of La Rosa, Capobianco and Nardi on memory tracking (IJCAI 2020)."""
