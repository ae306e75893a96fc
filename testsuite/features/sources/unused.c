unsigned long unused(unsigned long value);

unsigned long unused(unsigned long value)
{
	return value + 1;
}
