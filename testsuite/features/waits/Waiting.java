import java.io.IOException;
import java.io.InputStream;

/** Sleeps, blocks on a monitor and reads a pipe, and prints how long each took. */
public class Waiting {
    static final Object monitor = new Object();
    static volatile boolean taken;

    static void sleeping() throws InterruptedException {
        Thread.sleep(400);
    }

    static void locking() {
        synchronized (monitor) {
            taken = false;
        }
    }

    static void reading(InputStream pipe) throws IOException {
        pipe.read();
    }

    static void hold() {
        synchronized (monitor) {
            taken = true;
            java.util.concurrent.locks.LockSupport.parkNanos(400_000_000);
        }
    }

    static void print(String what, long start) {
        double seconds = (System.nanoTime() - start) / 1e9;
        System.out.append(what).append(' ').println(seconds);
    }

    public static void main(String[] arguments) throws Exception {
        long start = System.nanoTime();
        sleeping();
        print("sleeping", start);

        new Thread(Waiting::hold).start();
        while (!taken)
            Thread.yield();
        start = System.nanoTime();
        locking();
        print("locking", start);

        Process child = new ProcessBuilder("sh", "-c", "read line; sleep 0.4; echo").start();
        InputStream pipe = child.getInputStream();
        child.getOutputStream().close();
        start = System.nanoTime();
        reading(pipe);
        print("reading", start);
    }
}
