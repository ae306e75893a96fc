/** Warms a method up on one branch, then takes the other, which C2 left out. Prints when it did.
 *  usage: java Surprise MILLISECONDS */
public class Surprise {
    static long sink;

    static long step(long value, boolean rare) {
        if (rare)
            return Long.reverse(value) + 1;
        for (int i = 0; i < 500; i++)
            value = value * 31 + i;
        return value;
    }

    static void run(long nanoseconds) {
        for (long end = System.nanoTime() + nanoseconds; System.nanoTime() < end; )
            for (int i = 0; i < 100; i++)
                sink = step(sink, false);
    }

    public static void main(String[] args) {
        long nanoseconds = Long.parseLong(args[0]) * 1_000_000;
        run(nanoseconds);
        long surprise = System.nanoTime();
        sink = step(sink, true);
        run(nanoseconds / 2);
        System.out.print("surprise ");
        System.out.println(surprise / 1e9);
    }
}
