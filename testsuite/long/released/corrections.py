"""The results that differ from the release's on purpose."""


def leave_out(document):
    return document
