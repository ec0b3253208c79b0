"""`opdiff compare`: a port against its torch original, module by module."""
