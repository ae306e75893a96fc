/**
 * Things that keep a JVM from its best. Each part runs for SECONDS of CPU time.
 * usage: Setbacks pollute|plain|stall SECONDS
 */
public class Setbacks {
    interface Step { int of(int x); }
    static class One implements Step { public int of(int x) { return x + 1; } }
    static class Two implements Step { public int of(int x) { return x + 2; } }
    static class Three implements Step { public int of(int x) { return x + 3; } }
    static class Four implements Step { public int of(int x) { return x + 4; } }

    static volatile long sink;
    static volatile boolean stalling;

    static int sum(Step[] steps) {
        int sum = 0;
        for (int i = 0; i < steps.length; i++)
            sum += steps[i].of(i); // the call
        return sum;
    }

    static void sumOften(Step[] steps) {
        for (int i = 0; i < 50; i++)
            sink = sum(steps);
    }

    static void repeat(Step[] kinds, int count, double seconds) {
        Step[] steps = new Step[2048];
        for (int i = 0; i < steps.length; i++)
            steps[i] = kinds[i % count];
        for (double end = Workload.seconds() + seconds; Workload.seconds() < end; )
            sumOften(steps);
        Workload.awaitRecorder();
    }

    /** Under the serial collector, C2 gives such a loop no poll. */
    static long noPoll(long value, int count) {
        for (int i = 0; i < count; i++)
            value = value * 6364136223846793005L + (value >>> 17) + i;
        return value;
    }

    static void stall() throws Exception {
        for (int i = 0; i < 20000; i++)
            sink = noPoll(sink, 100);
        Thread batch = new Thread(() -> {
            while (stalling)
                sink = noPoll(sink, 50_000_000);
        });
        stalling = true;
        batch.start();
        for (int i = 0; i < 6; i++) {
            Workload.awaitRecorder();
            System.gc();
        }
        stalling = false;
        batch.join();
        Workload.awaitRecorder();
    }

    public static void main(String[] arguments) throws Exception {
        Step[] kinds = {new One(), new Two(), new Three(), new Four()};
        double seconds = Double.parseDouble(arguments[1]);
        Workload.seconds();
        Workload.awaitRecorder();
        if (arguments[0].equals("stall")) {
            stall();
            return;
        }
        repeat(kinds, 1, seconds);
        if (arguments[0].equals("pollute"))
            repeat(kinds, 4, seconds);
    }
}
