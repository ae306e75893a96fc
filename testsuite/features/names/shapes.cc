// Inlines C++ functions with and without linkage names.
#define INLINE inline __attribute__((always_inline))

volatile unsigned sink;

namespace geometry
{
template <typename T> struct Box {
	T side;

	INLINE void fill(int count) const
	{
		while (count--)
			sink += side;
	}
};

namespace
{
struct Local {
	static INLINE void step(int count)
	{
		while (count--)
			sink ^= count;
	}
};
} // namespace

static INLINE void both_ways(long count)
{
	while (count--)
		sink |= count;
}

void (*volatile pointer)(long) = both_ways;

__attribute__((noinline)) void draw(const Box<int> &box, int count)
{
	box.fill(count);
	Local::step(count);
	both_ways(count);
	pointer(count);
}
} // namespace geometry

int main(int argc, char **)
{
	geometry::draw({ argc }, argc * 100000000);
}
