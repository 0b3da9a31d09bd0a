"""The arguments of the public calls, in the groups that travel together, each checked."""
