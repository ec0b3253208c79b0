"""The baselines that ship with opdiff, installed as `opdiff_baselines`."""
