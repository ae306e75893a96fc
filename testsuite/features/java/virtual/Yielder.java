/** A virtual thread works at the bottom of a deep stack, before and after it yields. */
public class Yielder {
    static volatile long sink;

    static void before() {
        for (int i = 0; i < 100000; i++)
            sink += i;
    }

    static void after() {
        for (int i = 0; i < 100000; i++)
            sink -= i;
    }

    static void descend(int depth) {
        if (depth > 0) {
            descend(depth - 1);
            return;
        }
        before();
        Thread.yield();
        after();
    }

    static void outer() {
        descend(200);
    }

    public static void main(String[] args) throws InterruptedException {
        Workload.awaitRecorder();
        for (int i = 0; i < 80; i++)
            Thread.startVirtualThread(Yielder::outer).join();
        Workload.awaitRecorder();
    }
}
