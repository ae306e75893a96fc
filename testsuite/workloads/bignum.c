/* Multiplies, divides and prints large numbers with GMP. usage: bignum SECONDS */
#include <gmp.h>
#include <stdlib.h>

#include "burn.h"

FUNCTION void calculate(unsigned long digits)
{
	mpz_t power, square, rest;

	mpz_inits(power, square, rest, NULL);
	mpz_ui_pow_ui(power, 7, digits);
	mpz_mul(square, power, power);
	mpz_add_ui(rest, power, 2);
	mpz_mul(square, square, rest);
	mpz_sub_ui(power, power, 2);
	mpz_tdiv_r(rest, square, power);
	mpz_gcd(rest, square, power);
	free(mpz_get_str(NULL, 10, square));
	mpz_clears(power, square, rest, NULL);
}

int main(int argc, char **argv)
{
	double seconds = argc > 1 ? strtod(argv[1], NULL) : 1;

	for (unsigned long round = 0; cpu_seconds(CLOCK_THREAD_CPUTIME_ID) < seconds; round++)
		calculate(100 + round * 997 % 8000);
	return 0;
}
