/** Says that it is ready, and spins. */
public class Busy {
    static volatile int sink;

    static void work() {
        for (int i = 0; i < 10_000; i++) {
            sink++;
        }
    }

    public static void main(String[] args) {
        System.out.println("ready");
        for (;;) {
            work();
        }
    }
}
