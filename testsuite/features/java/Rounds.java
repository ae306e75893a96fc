/** Runs MxV's rounds, and prints when each stage started and the CPU time of the last. */
public class Rounds {
    public static void main(String[] args) {
        Workload.awaitRecorder();
        double allocating = Workload.now();
        double[][] matrix = MxV.allocate(2500);
        double[] vector = new double[2500], result = new double[2500];
        MxV.initialize(matrix, vector);
        double multiplying = Workload.now(), start = Workload.seconds(), spent;
        do
            MxV.multiply(matrix, vector, result);
        while ((spent = Workload.seconds() - start) < 0.4);
        Workload.print("allocating", allocating);
        Workload.print("multiplying", multiplying);
        Workload.print("cpu", spent);
    }
}
