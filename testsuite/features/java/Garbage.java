/** Makes garbage, in parts that have too few pauses to overflow the JVM's log of them. */
public class Garbage {
    static final Object[] KEPT = new Object[10000];

    static void litter() {
        for (int part = 0; part < 5; part++) {
            for (int i = 0; i < 3 * KEPT.length; i++)
                KEPT[i % KEPT.length] = new byte[500];
            Workload.awaitRecorder();
        }
    }

    public static void main(String[] args) {
        Workload.awaitRecorder();
        for (int half = 0; half < 2; half++) {
            litter();
            System.gc();
        }
        Workload.awaitRecorder();
    }
}
