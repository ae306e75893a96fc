libmxdisplay_a_SOURCES += \
	display/symbol/demangle.c display/symbol/demangle.h \
	display/symbol/dynamic.c display/symbol/dynamic.h \
	display/symbol/fde.c display/symbol/fde.h \
	display/symbol/functions.c display/symbol/functions.h \
	display/symbol/java.c display/symbol/java.h \
	display/symbol/linkname.c display/symbol/linkname.h \
	display/symbol/locate.c display/symbol/locate.h \
	display/symbol/module.c display/symbol/module.h \
	display/symbol/names.c display/symbol/names.h \
	display/symbol/pieces.c display/symbol/pieces.h \
	display/symbol/plt.c display/symbol/plt.h \
	display/symbol/ranges.c display/symbol/ranges.h \
	display/symbol/symtab.c display/symbol/symtab.h
