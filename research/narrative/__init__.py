"""The experiments of Malhotra, Saini and Singh on the modified transformer (IJSWIS 18(1))."""
