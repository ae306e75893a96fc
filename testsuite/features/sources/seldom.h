/* Its code is in a sampled function, and never runs. */
static inline unsigned long seldom(unsigned long value)
{
	return value / (value % 1000 + 3);
}
