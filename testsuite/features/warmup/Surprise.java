/** Warms a method up on one branch, then takes the other, which C2 left out. Prints when it did.
 *  usage: java Surprise [late], where late has mx stand still over that moment. */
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

    static void signalRecorder(String name) throws Exception {
        new ProcessBuilder("sh", "-c", "kill -s $0 $(cut -d ' ' -f 4 /proc/$PPID/stat)", name).start().waitFor();
    }

    public static void main(String[] args) throws Exception {
        run();
        if (args.length > 0)
            signalRecorder("STOP");
        double before = Workload.now();
        sink = step(sink, true);
        double after = Workload.now();
        if (args.length > 0) {
            Thread.sleep(200);
            signalRecorder("CONT");
        }
        run();
        Workload.print("before", before);
        Workload.print("after", after);
    }
}
