import java.io.DataInputStream;
import java.io.InputStream;

/**
 * Takes ever new copies of one class through all tiers, with OSR, deoptimisations and exceptions.
 * Its calls are only from run to a1 or b1, and from there to the next number of the same letter.
 * usage: Transitions SECONDS
 */
public class Transitions extends ClassLoader {
    public static class Work implements Runnable {
        static final RuntimeException THROWN = new RuntimeException();
        static volatile long sink;

        static long a3(long value, int round) {
            if (round == 90)
                sink = 1;
            if (round > 30 && (value & 63) == 0)
                throw THROWN;
            return value * 31 + round;
        }

        static long a2(long value, int round) {
            if (round == 70)
                sink = 2;
            return a3(value + 1, round) + 1;
        }

        static long a1(long value, int round) {
            for (int i = 0; i < 40; i++) {
                try {
                    value += a2(value + i, round);
                } catch (RuntimeException thrown) {
                    value++;
                }
            }
            return value;
        }

        static synchronized long b3(long value, int round, long x, long y, long z, long w, long v) {
            for (int i = 0; i < 300; i++) {
                if (round % 16 == 15 && i == 150 + round)
                    sink = 3;
                value = value * 31 ^ i;
            }
            return value + x + y + z + w + v;
        }

        static long b2(long value, int round) {
            if (round == 50)
                sink = 4;
            return b3(value, round, 1, 2, 3, 4, 5) + new long[round & 7].length;
        }

        static long b1(long value, int round) {
            for (int i = 0; i < 4; i++)
                value += b2(value, round);
            return value;
        }

        @Override
        public void run() {
            for (int round = 0; round < 100; round++)
                sink = a1(round, round) + b1(round, round);
        }
    }

    public static void main(String[] arguments) throws Exception {
        InputStream file = Transitions.class.getResourceAsStream("Transitions$Work.class");
        byte[] bytes = new byte[file.available()];
        new DataInputStream(file).readFully(bytes);
        Workload.awaitRecorder();
        for (double end = Workload.seconds() + Double.parseDouble(arguments[0]); Workload.seconds() < end; ) {
            Class<?> copy = new Transitions().defineClass("Transitions$Work", bytes, 0, bytes.length);
            ((Runnable) copy.getConstructor().newInstance()).run();
        }
    }
}
