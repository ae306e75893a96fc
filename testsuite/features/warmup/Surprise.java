/** Warms a method up on one branch, then takes the other, which C2 left out. Prints when it did. */
public class Surprise {
    static long sink;

    static long step(long value, boolean rare) {
        if (rare)
            return Long.reverse(value) + 1;
        for (int i = 0; i < 500; i++)
            value = value * 31 + i;
        return value;
    }

    static void run() {
        for (int i = 0; i < 100000; i++)
            sink = step(sink, false);
        Workload.awaitRecorder();
    }

    public static void main(String[] args) {
        run();
        double before = Workload.now();
        sink = step(sink, true);
        double after = Workload.now();
        run();
        Workload.print("before", before);
        Workload.print("after", after);
    }
}
