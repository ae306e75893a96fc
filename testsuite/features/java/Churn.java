import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;

/** Makes classes Work100, Work101... of one shape, runs each for 10 ms, and frees it. */
public class Churn extends ClassLoader {
    Class<?> define(byte[] template, String name) {
        String text = new String(template, StandardCharsets.ISO_8859_1).replace("Work000", name);
        byte[] bytes = text.getBytes(StandardCharsets.ISO_8859_1);
        return defineClass(name, bytes, 0, bytes.length);
    }

    static final ThreadMXBean CLOCK = ManagementFactory.getThreadMXBean();

    static long cpu() {
        return CLOCK.getCurrentThreadCpuTime();
    }

    static void runOnce(byte[] template, String name) throws Exception {
        Runnable work = (Runnable) new Churn().define(template, name).getConstructor().newInstance();
        for (long end = cpu() + 10_000_000; cpu() < end; )
            work.run();
    }

    static void run(String directory, Runnable beforeFreeing) throws Exception {
        byte[] template = Files.readAllBytes(Paths.get(directory, "Work000.class"));
        for (int i = 100; i < 140; i++) {
            runOnce(template, "Work" + i);
            beforeFreeing.run();
            System.gc();
        }
    }

    public static void main(String[] args) throws Exception {
        run(args[0], () -> {});
    }
}
