/* Starts a JVM in the calling process and runs MxV in it, as JPype would. */
#include <jni.h>

int run_java(void)
{
	JavaVMInitArgs options = { JNI_VERSION_1_8, 1, &(JavaVMOption){ "-Djava.class.path=." } };
	const char *words[] = { "1000", "100", "0" };
	JavaVM *vm;
	JNIEnv *env;

	if (JNI_CreateJavaVM(&vm, (void **)&env, &options) != JNI_OK)
		return 1;

	jclass class = (*env)->FindClass(env, "MxV");
	jobjectArray arguments =
		(*env)->NewObjectArray(env, 3, (*env)->FindClass(env, "java/lang/String"), NULL);

	for (int i = 0; i < 3; i++)
		(*env)->SetObjectArrayElement(env, arguments, i,
					      (*env)->NewStringUTF(env, words[i]));
	(*env)->CallStaticVoidMethod(
		env, class, (*env)->GetStaticMethodID(env, class, "main", "([Ljava/lang/String;)V"),
		arguments);
	return 0;
}
