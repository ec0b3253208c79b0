pytest_plugins = ["opdiff.run.plugin"]
