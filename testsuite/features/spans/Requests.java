import java.lang.reflect.Method;
import mx.Mx;

/** 30 requests on each of two threads, and each tenth waits 60 ms. Then spans of other kinds. */
public class Requests {
    static void slowLookup() throws InterruptedException {
        Thread.sleep(60);
    }

    static void idle() throws InterruptedException {
        Thread.sleep(5);
    }

    static void serve() {
        try {
            for (int i = 1; i <= 30; i++) {
                try (Mx.Span span = Mx.span("requ\u00eate")) {
                    if (i % 10 == 0)
                        slowLookup();
                }
                idle();
            }
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    public static void main(String[] arguments) throws Exception {
        Thread.currentThread().interrupt();
        Mx.Span handed = Mx.span("handed");
        System.out.println(Thread.interrupted());
        Thread other = new Thread(() -> {
            handed.close();
            handed.close();
            serve();
        });
        other.start();
        serve();
        other.join();
        for (Method method : Thread.class.getMethods())
            if (method.getName().equals("startVirtualThread"))
                ((Thread) method.invoke(null, (Runnable) () -> Mx.span("virtual").close())).join();
    }
}
