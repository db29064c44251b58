"""Drawing a citizen for whom chosen rules come out a chosen way, and writing up that citizen's papers."""
