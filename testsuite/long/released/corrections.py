"""The results that differ from the release's on purpose. NEWS has each."""

CORRECTED_KEYS = {
    ("summary", "quality"): ("margin", "text", "unsampled_remedy"),
    ("statistics", "rows"): ("peak_resident_kib",),
}
NOW_SORTED = ("compilations", "deoptimizations", "tiers", "gcevents", "phases", "marks")


def leave_out(document, words):
    for (report, section), keys in CORRECTED_KEYS.items():
        for row in document[section] if document["report"] == report else ():
            for key in keys:
                row.pop(key, None)
    if "-sort" in words and document["report"] in NOW_SORTED:
        document["rows"].sort(key=repr)
