import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;

/**
 * Loads, runs and unloads classes for ever, each on a new thread of its own name and below a random
 * chain of calls. usage: Endless CLASSES STOP PERCENT, where it rests to use about PERCENT of a CPU.
 */
public class Endless {
    static final Random RANDOM = new Random();

    static void left(int depth, Runnable work) {
        descend(depth, work);
    }

    static void right(int depth, Runnable work) {
        descend(depth, work);
    }

    static void descend(int depth, Runnable work) {
        if (depth == 0)
            work.run();
        else if (RANDOM.nextBoolean())
            left(depth - 1, work);
        else
            right(depth - 1, work);
    }

    static void runOnce(byte[] template, String name) throws Exception {
        Runnable work = (Runnable) new Churn().define(template, name).getConstructor().newInstance();
        Thread thread = new Thread(() -> {
            while (Churn.cpu() < 20_000_000)
                descend(100, work);
        }, name);
        thread.start();
        thread.join();
    }

    public static void main(String[] args) throws Exception {
        byte[] template = Files.readAllBytes(Paths.get(args[0], "Work000.class"));
        long rest = 25_000_000L * (100 - Long.parseLong(args[2])) / Long.parseLong(args[2]);
        int count = 0;
        while (!Files.exists(Paths.get(args[1]))) {
            runOnce(template, String.format("W%06d", count++));
            if (count % 4 == 0)
                System.gc();
            LockSupport.parkNanos(rest);
        }
        System.out.println("classes " + count);
        System.out.println("unloaded "
                + java.lang.management.ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount());
    }
}
