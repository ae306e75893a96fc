libmxdisplay_a_SOURCES = \
	display/display.c display/display.h \
	display/html.c display/html.h \
	display/invocation.c display/invocation.h \
	display/src.c display/src.h
nodist_libmxdisplay_a_SOURCES =

include display/analysis/local.mk
include display/analysis/code/local.mk
include display/analysis/group/local.mk
include display/analysis/platform/local.mk
include display/analysis/select/local.mk
include display/analysis/timeline/local.mk
include display/analysis/trace/local.mk
include display/analysis/waits/local.mk
include display/analysis/warmup/local.mk
include display/archive/local.mk
include display/commands/local.mk
include display/filter/local.mk
include display/load/local.mk
include display/model/local.mk
include display/query/local.mk
include display/serve/local.mk
include display/shell/local.mk
include display/source/local.mk
include display/symbol/local.mk
include display/table/local.mk
include display/table/code/local.mk
include display/table/export/local.mk
include display/table/platform/local.mk
include display/table/summary/local.mk
include display/table/traces/local.mk
include display/web/local.mk
