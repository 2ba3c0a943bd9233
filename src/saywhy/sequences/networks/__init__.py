"""The sealed network, which reads by a tally or by hops, and the SDNC."""
