"""MSP in torch. Saved trackers run a graph exported from these modules, and never import them."""
