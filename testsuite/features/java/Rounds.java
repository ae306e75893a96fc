import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;

/** Runs MxV's rounds and prints the CPU time that they took. */
public class Rounds {
    public static void main(String[] args) {
        ThreadMXBean clock = ManagementFactory.getThreadMXBean();
        double[][] matrix = MxV.allocate(3000);
        double[] vector = new double[3000], result = new double[3000];
        MxV.initialize(matrix, vector);
        long start = clock.getCurrentThreadCpuTime(), spent;
        do
            MxV.multiply(matrix, vector, result);
        while ((spent = clock.getCurrentThreadCpuTime() - start) < 600_000_000);
        System.out.println("cpu " + spent / 1e9);
    }
}
