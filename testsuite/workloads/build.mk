# Compiles RUNS small C files in the working directory.
RUNS = 2000
OBJECTS := $(shell seq -f unit%g.o $(RUNS))

all: $(OBJECTS)

unit%.o:
	$(file >unit$*.c,int sum$*(int n) { int s = 0; while (n--) s += n * $*; return s; })
	$(CC) -O1 -c unit$*.c
