"""The results that differ from the release's on purpose. NEWS has each."""
import re

CORRECTED_KEYS = {
    ("summary", "quality"): ("margin", "text", "truncated_remedy", "unsampled_remedy"),
    ("statistics", "rows"): ("peak_resident_kib",),
    ("warmup", "verdict"): ("steady", "relapse", "cpu_until_steady", "text", "class", "earlier", "lost",
                            "below_top_cpu", "span", "span_time"),
    ("gcevents", "rows"): ("reach",),
    **{(report, section): ("action", "bci", "line", "site") for report, section in (
        ("compilations", "rows"), ("deoptimizations", "rows"), ("tiers", "rows"), ("tiers", "inlined"))},
}
NOW_SORTED = ("compilations", "deoptimizations", "tiers", "gcevents", "phases", "marks")


def leave_out(document, words):
    document.pop("causes", None)
    for (report, section), keys in CORRECTED_KEYS.items():
        for row in document[section] if document["report"] == report else ():
            for key in keys:
                row.pop(key, None)
    if document["report"] == "source":
        document["rows"] = [row for row in document["rows"]
                            if row["kind"] != "note" or not row["text"].startswith(("Deoptimised ", "Not inlined "))]
    # Ties now go by name, which also decides which of them fit.
    for row in document["rows"] if document["report"] == "phases" else ():
        row["top"] = re.findall(r"\d+%", row["top"] or "")
        if len(set(row["top"][:2])) == 1:
            del row["name"]
    if document["report"] == "imbalance":
        names = {"name": None, "most_in": None} if "-limit" in words else {"name": None}
        document["functions"] = sorted(({**row, **names} for row in document["functions"]), key=repr)
    if "-sort" in words and document["report"] in NOW_SORTED:
        document["rows"].sort(key=repr)
