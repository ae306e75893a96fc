import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import mx.Mx;

/** Keeps the workloads independent of how busy the machine is. */
public class Workload {
    private static class Clock {
        static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    }

    /** The calling thread's CPU time. */
    static double seconds() {
        return Clock.THREADS.getCurrentThreadCpuTime() / 1e9;
    }

    /** Returns once mx has read all that has happened, since it has a whole round between two answers. */
    static void awaitRecorder() {
        Mx.resume();
        Mx.resume();
    }

    /** Without +, whose first use takes a new JVM tens of milliseconds. */
    static void print(String key, double value) {
        System.out.println(key.concat(" ").concat(Double.toString(value)));
    }

    /** By the experiment's clock. */
    static double now() {
        return System.nanoTime() / 1e9;
    }
}
