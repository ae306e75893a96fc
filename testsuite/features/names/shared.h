/* What both halves of the C workload use. */
extern volatile unsigned sink;

void other_file(int count);
void exported(int count);

static inline __attribute__((always_inline)) void from_header(int count)
{
	while (count--)
		sink += count;
}
