include_HEADERS = collect/api/mx.h

apijavadir = $(pkgdatadir)/java/mx
dist_apijava_DATA = collect/api/java/mx/Mx.java

apipythondir = $(pkgdatadir)/python
dist_apipython_DATA = collect/api/python/mxapi.py
