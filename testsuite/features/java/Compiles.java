import javax.tools.ToolProvider;

/** Runs javac with its arguments, prints "finished", and lets mx read what came before. */
public class Compiles {
    public static void main(String[] args) {
        int status = ToolProvider.getSystemJavaCompiler().run(null, null, null, args);
        System.out.println("finished");
        for (int i = 0; i < 3; i++)
            Workload.awaitRecorder();
        System.exit(status);
    }
}
