/**
 * After a line of input, runs a method for the first time and then collects. Another line ends it.
 * usage: Collects full|young
 */
public class Collects {
    static byte[] litter;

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
        if (arguments[0].equals("full"))
            System.gc();
        else
            for (int i = 0; i < 2000; i++)
                litter = new byte[100000];
        System.out.println("collected");
        System.in.read();
    }
}
