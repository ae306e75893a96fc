/** After a line of input, runs a method for the first time and then collects. Another line ends it. */
public class Collects {
    static void fresh() {
        for (double end = Workload.seconds() + 0.1; Workload.seconds() < end; )
            continue;
    }

    public static void main(String[] arguments) throws Exception {
        Workload.seconds();
        Workload.awaitRecorder();
        System.out.println("ready");
        System.in.read();
        fresh();
        System.gc();
        System.out.println("collected");
        System.in.read();
    }
}
