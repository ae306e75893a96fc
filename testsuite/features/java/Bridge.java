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
        for (double end = Workload.seconds() + 0.25; Workload.seconds() < end; )
            down();
        Workload.awaitRecorder();
    }
}
