"""The hierarchical generator, after COMER: domains, then their slots, then their values. It runs on torch."""
