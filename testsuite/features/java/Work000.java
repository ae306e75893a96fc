/** What Churn makes its classes from. */
public class Work000 implements Runnable {
    static volatile int sink;

    public void run() {
        for (int i = 0; i < 20000; i++)
            sink += i;
    }
}
