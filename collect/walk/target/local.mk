libmxcollect_a_SOURCES += \
	collect/walk/target/code.c collect/walk/target/code.h \
	collect/walk/target/inferred.c collect/walk/target/inferred.h \
	collect/walk/target/jitmap.c collect/walk/target/jitmap.h \
	collect/walk/target/memory_image.c collect/walk/target/memory_image.h \
	collect/walk/target/moved.c collect/walk/target/moved.h \
	collect/walk/target/object.c collect/walk/target/object.h \
	collect/walk/target/runtime.h \
	collect/walk/target/space.c collect/walk/target/space.h \
	collect/walk/target/target.h \
	collect/walk/target/variables.c collect/walk/target/variables.h
