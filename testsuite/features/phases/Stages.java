import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** Runs each stage for some CPU time, without a pause, and prints when each started.
 *  usage: java Stages MILLISECONDS sort|hash|text... */
public class Stages {
    static int seed = 1;
    static long sink;

    static int next() {
        return (seed = seed * 1103515245 + 12345) >>> 8;
    }

    static void sort() {
        int[] numbers = new int[5000];
        for (int i = 0; i < numbers.length; i++)
            numbers[i] = next();
        Arrays.sort(numbers);
        sink += numbers[0];
    }

    static void hash() {
        Map<Integer, Integer> counts = new HashMap<>();
        for (int i = 0; i < 10000; i++)
            counts.put(next() % 4096, i);
        sink += counts.size();
    }

    static void text() {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < 10000; i++)
            text.append(next()).append(' ');
        sink += text.toString().hashCode();
    }

    public static void main(String[] args) {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        long[] starts = new long[args.length];
        for (int i = 1; i < args.length; i++) {
            long end = threads.getCurrentThreadCpuTime() + Long.parseLong(args[0]) * 1_000_000;
            starts[i] = System.nanoTime();
            while (threads.getCurrentThreadCpuTime() < end) {
                if (args[i].equals("sort"))
                    sort();
                else if (args[i].equals("hash"))
                    hash();
                else
                    text();
            }
        }
        for (int i = 1; i < args.length; i++) {
            System.out.print("start ");
            System.out.println(starts[i] / 1e9);
        }
    }
}
