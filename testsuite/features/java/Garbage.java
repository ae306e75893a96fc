/** Makes garbage for half a second, with a full collection in the middle. */
public class Garbage {
    static final Object[] KEPT = new Object[10000];

    static void litter() {
        long end = System.nanoTime() + 200_000_000;
        for (int i = 0; System.nanoTime() < end; i++)
            KEPT[i % KEPT.length] = new byte[500];
    }

    public static void main(String[] args) throws InterruptedException {
        litter();
        System.gc();
        litter();
        Thread.sleep(100);
    }
}
