import mx.Mx;

/** Prints the nanoseconds of an empty span in each of 500 bursts of 1,000, once it is compiled. */
public class Cost {
    static void burst() {
        for (int i = 0; i < 1000; i++) {
            try (Mx.Span span = Mx.span("request")) {
                continue;
            }
        }
    }

    public static void main(String[] arguments) throws InterruptedException {
        for (int burst = -500; burst < 500; burst++) {
            long start = System.nanoTime();
            burst();
            long time = System.nanoTime() - start;
            if (burst >= 0)
                System.out.println(time / 1000.0);
            Thread.sleep(1);
        }
    }
}
