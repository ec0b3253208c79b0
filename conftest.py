pytest_plugins = ["opdiff.plugin"]
