"""How the entries of `opdiff_fixes` are paired, where their paths do not say."""
