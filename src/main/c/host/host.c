/*
 * Starts the init's JVM, in place of bin/java, which needs /proc to find itself and takes its
 * file-name encoding from a locale that the image may not have.
 *
 * usage: host REPLIES_FD ORDERS_FD ANNOUNCEMENT_FD [JVM OPTION]...
 */
#include <jni.h>
#include <langinfo.h>
#include <locale.h>
#include <nss.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

enum { MAX_EXTRA_OPTIONS = 8, STACK_BYTES = 1 << 20 };

static char *const OPTIONS[] = {
#include "options.inc" /* src/build/init makes this from jvm.options */
};
enum { FIXED_OPTIONS = sizeof OPTIONS / sizeof *OPTIONS };

/* The JDK asks this for the encoding of file names. In Latin-1 a char is a byte, so any path works.
 */
char *nl_langinfo(nl_item item) {
  return item == CODESET ? "ISO-8859-1" : nl_langinfo_l(item, newlocale(LC_ALL_MASK, "C", 0));
}

static jobject descriptor(JNIEnv *env, const char *number) {
  jclass type = (*env)->FindClass(env, "java/io/FileDescriptor");
  return (*env)->NewObject(env, type, (*env)->GetMethodID(env, type, "<init>", "(I)V"),
                           atoi(number));
}

static void *run(void *argument) {
  char **argv = argument;
  JavaVMOption options[FIXED_OPTIONS + MAX_EXTRA_OPTIONS];
  int count = 0;
  for (; count < FIXED_OPTIONS; count++) options[count].optionString = OPTIONS[count];
  for (int i = 0; i < MAX_EXTRA_OPTIONS && argv[4 + i]; i++)
    options[count++].optionString = argv[4 + i];

  JavaVMInitArgs arguments = {.version = JNI_VERSION_10, .nOptions = count, .options = options};
  JavaVM *vm;
  JNIEnv *env;
  if (JNI_CreateJavaVM(&vm, (void **)&env, &arguments) != JNI_OK) _exit(1);
  jclass type = (*env)->FindClass(env, "dev/slipway/init/Main");
  if (type) {
    jmethodID serve = (*env)->GetStaticMethodID(
        env, type, "serve",
        "(Ljava/io/FileDescriptor;Ljava/io/FileDescriptor;Ljava/io/FileDescriptor;)V");
    (*env)->CallStaticVoidMethod(env, type, serve, descriptor(env, argv[1]),
                                 descriptor(env, argv[2]), descriptor(env, argv[3]));
  }
  (*env)->ExceptionDescribe(env);
  _exit(0);
}

int main(int argc, char **argv) {
  if (argc < 4) return 2;
  /* Every JVM looks up its user. A thousand ranks must not ask the site's directory for that. */
  __nss_configure_lookup("passwd", "files");
  /* On a thread of its own, the JVM does not depend on the task's stack limit. */
  pthread_attr_t attributes;
  pthread_t thread;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, STACK_BYTES);
  if (pthread_create(&thread, &attributes, run, argv) != 0) return 1;
  return pthread_join(thread, NULL);
}
