/** Calls C, which calls back. */
public class Bridge {
    static volatile long sink;

    static native void down();

    static void up() {
        for (int i = 0; i < 20000; i++)
            sink += i;
    }

    public static void main(String[] args) {
        System.load(args[0]);
        for (long end = System.nanoTime() + 1_000_000_000; System.nanoTime() < end; )
            down();
    }
}
