/* Embeds Python, runs it from two threads and across a restart, and is called back. */
#include <Python.h>
#include <pthread.h>

#include "burn.h"

__attribute__((noinline)) static PyObject *service(PyObject *module, PyObject *none)
{
	BURN(0.05);
	Py_RETURN_NONE;
}

__attribute__((noinline)) static void run_script(const char *text)
{
	PyGILState_STATE state = PyGILState_Ensure();

	/* Naming the type has the linker move it out of libpython. */
	if (PyCode_Check(Py_None) || PyRun_SimpleString(text) < 0)
		exit(1);
	PyGILState_Release(state);
}

static void *visitor(void *unused)
{
	BURN(0.02);
	run_script("def visit(): busy.spin(60)\nvisit()");
	run_script("def revisit(): busy.spin(60)\nrevisit()");
	return NULL;
}

int main(void)
{
	static PyMethodDef methods[] = { { "service", service, METH_NOARGS }, { 0 } };
	pthread_t thread;

	Py_Initialize();
	PyModule_AddFunctions(PyImport_AddModule("__main__"), methods);
	run_script("import busy\ndef ask(): service()\nask()");

	PyThreadState *saved = PyEval_SaveThread();

	pthread_create(&thread, NULL, visitor, NULL);
	pthread_join(thread, NULL);
	PyEval_RestoreThread(saved);
	Py_Finalize();
	Py_Initialize();
	run_script(
		"import busy\ndef restarted(): busy.spin(60)\nrestarted()\nbusy.await_recorder()");
	return 0;
}
