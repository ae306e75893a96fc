import java.lang.management.ManagementFactory;

/** Threads that take a new name after a collection has moved their objects. */
public class Tasks {
    static Object kept;

    static long cycles() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream()
                .filter(bean -> !bean.getName().contains("Pauses"))
                .mapToLong(bean -> bean.getCollectionCount())
                .sum();
    }

    static void work(String name) {
        Shapes.main(new String[] {"recursion", "0.03"});
        for (long before = cycles(); cycles() == before; )
            for (int i = 0; i < 10000; i++)
                kept = new byte[200];
        Thread.currentThread().setName(name);
        // Another collection may be under way. Reading the name's bytes shows where it has put them.
        for (int i = 0; i < 5; i++) {
            kept = Thread.currentThread().getName().toCharArray();
            Shapes.main(new String[] {"recursion", "0.02"});
        }
        Workload.awaitRecorder();
    }

    public static void main(String[] args) throws InterruptedException {
        for (int task = 10; task < 16; task++) {
            String name = "request-handler-task-" + task;
            Thread thread = new Thread(() -> work(name), "request-handler-idle");

            thread.start();
            thread.join();
        }
    }
}
