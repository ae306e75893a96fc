static volatile int sink;

__attribute__((noipa)) void in_library(void)
{
	sink = 1;
}

__attribute__((constructor)) static void at_load(void)
{
	in_library();
}
