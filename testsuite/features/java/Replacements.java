/** Churn, which frees each class only when mx has read it. usage: Replacements CLASSES */
public class Replacements {
    public static void main(String[] args) throws Exception {
        Churn.run(args[0], Workload::awaitRecorder);
    }
}
