import java.lang.management.ManagementFactory;

/** Names a thread after each task: a worker, which tells the kernel, and then the main thread. */
public class Renamer {
    static volatile long sink;

    static void burn(String name) {
        Thread.currentThread().setName(name);
        long end = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() + 300_000_000;
        while (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() < end)
            for (int i = 0; i < 100_000; i++) sink += i;
    }

    static void first_task(String prefix) {
        burn(prefix + "first");
    }

    static void second_task(String prefix) {
        burn(prefix + "second");
    }

    static void work(String prefix) {
        first_task(prefix);
        second_task(prefix);
    }

    public static void main(String[] arguments) throws InterruptedException {
        Thread worker = new Thread(() -> work("a-worker-of-the-pool-"));
        worker.start();
        worker.join();
        work("main-");
    }
}
