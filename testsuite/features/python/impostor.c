/* Has the symbols of a CPython of the version VERSION, and none of its insides. */
#include "burn.h"

const unsigned long Py_Version = VERSION;
char _PyRuntime[4096] = "x", PyCode_Type[408] = "x";

__attribute__((noinline)) void _PyEval_EvalFrameDefault(void)
{
	BURN(0.05);
}

__attribute__((noinline)) void PyEval_EvalCode(void)
{
	_PyEval_EvalFrameDefault();
}

int main(void)
{
	PyEval_EvalCode();
	return 0;
}
