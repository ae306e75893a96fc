libmxdisplay_a_SOURCES = display/display.c display/display.h display/invocation.c display/invocation.h
nodist_libmxdisplay_a_SOURCES =

include display/archive/local.mk
include display/code/local.mk
include display/compare/local.mk
include display/export/local.mk
include display/filter/local.mk
include display/group/local.mk
include display/load/local.mk
include display/model/local.mk
include display/platform/local.mk
include display/render/local.mk
include display/report/local.mk
include display/serve/local.mk
include display/shell/local.mk
include display/source/local.mk
include display/summary/local.mk
include display/symbol/local.mk
include display/trace/local.mk
include display/waits/local.mk
include display/web/local.mk
