"""Binary trees, the ways to build them, and the hierarchical softmax that runs on them."""
