/**
 * Runs leaf, prints a line and reads one. Only then is its other caller compiled and run.
 * usage: Unseen SECONDS
 */
public class Unseen {
    static volatile long sink;

    static long leaf(long value) {
        for (int i = 0; i < 100; i++)
            value = value * 31 ^ i;
        return value;
    }

    static void early() {
        for (int i = 0; i < 100; i++)
            sink = leaf(i);
    }

    static void late() {
        for (int i = 0; i < 100; i++)
            sink = leaf(i);
    }

    public static void main(String[] arguments) throws Exception {
        double seconds = Double.parseDouble(arguments[0]);
        Workload.awaitRecorder();
        for (double end = Workload.seconds() + seconds; Workload.seconds() < end; )
            early();
        Workload.awaitRecorder();
        System.out.println("ready");
        System.in.read();
        for (double end = Workload.seconds() + seconds; Workload.seconds() < end; )
            late();
    }
}
