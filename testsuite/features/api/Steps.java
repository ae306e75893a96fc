import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import mx.Mx;

/** Marks and records seen(), pauses for unseen(), and prints what the calls returned. */
public class Steps {
    static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    static volatile int sink;

    static void burn(long millis) {
        long end = THREADS.getCurrentThreadCpuTime() + millis * 1_000_000;
        while (THREADS.getCurrentThreadCpuTime() < end) {
            for (int i = 0; i < 10_000; i++) {
                sink++;
            }
        }
    }

    static void seen() {
        burn(100);
    }

    static void unseen() {
        burn(30);
    }

    public static void main(String[] args) {
        unseen();
        boolean marked = Mx.mark("caf\u00e9");
        boolean resumed = Mx.resume();
        seen();
        boolean paused = Mx.pause();
        unseen();
        System.out.println(Arrays.asList(marked, resumed, paused));
    }
}
