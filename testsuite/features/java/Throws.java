/** Throws through ten frames, again and again. usage: Throws SECONDS */
public class Throws {
    static final RuntimeException THROWN = new RuntimeException();
    static long count;

    static void descend(int depth) {
        if (depth == 0)
            throw THROWN;
        descend(depth - 1);
        count--;
    }

    static void catching() {
        try {
            descend(10);
        } catch (RuntimeException thrown) {
            count++;
        }
    }

    public static void main(String[] arguments) {
        Workload.awaitRecorder();
        for (double end = Workload.seconds() + Double.parseDouble(arguments[0]); Workload.seconds() < end; )
            for (int i = 0; i < 1000; i++)
                catching();
        Workload.awaitRecorder();
    }
}
