/* The native half of Bridge.java. */
#include <jni.h>

JNIEXPORT void JNICALL Java_Bridge_down(JNIEnv *env, jclass bridge);

__attribute__((noinline)) static void work_in_c(void)
{
	for (volatile int i = 0; i < 50000; i++) {
	}
}

JNIEXPORT void JNICALL Java_Bridge_down(JNIEnv *env, jclass bridge)
{
	work_in_c();
	(*env)->CallStaticVoidMethod(env, bridge,
				     (*env)->GetStaticMethodID(env, bridge, "up", "()V"));
}
