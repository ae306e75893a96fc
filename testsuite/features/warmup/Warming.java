/** Runs 40 of MxV's rounds, and has mx see each round's compilations before the next. */
public class Warming {
    public static void main(String[] args) {
        double[][] matrix = MxV.allocate(2000);
        double[] vector = new double[2000], result = new double[2000];
        MxV.initialize(matrix, vector);
        for (int round = 0; round < 40; round++) {
            Workload.awaitRecorder();
            MxV.multiply(matrix, vector, result);
        }
        Workload.awaitRecorder();
    }
}
