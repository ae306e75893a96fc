/* Lives in the kernel for half a second. */
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "burn.h"

FUNCTION void read_zeros(void)
{
	static char buffer[1 << 20];
	int fd = open("/dev/zero", O_RDONLY);

	while (cpu_seconds(CLOCK_PROCESS_CPUTIME_ID) < 0.5 && read(fd, buffer, sizeof(buffer)) > 0)
		continue;
}

int main(void)
{
	read_zeros();
	printf("cpu %.4f\n", cpu_seconds(CLOCK_PROCESS_CPUTIME_ID));
	return 0;
}
