# Additions to the lists of sources.
