import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;

/** Holds a monitor and a lock while a thread waits for each, and prints for how long. */
public class Contend {
	static final Object monitor = new Object();
	static final ReentrantLock lock = new ReentrantLock();
	static final CountDownLatch done = new CountDownLatch(1);

	static void enterMonitor() {
		synchronized (monitor) {
			monitor.notify();
		}
	}

	static void takeLock() {
		lock.lock();
		lock.unlock();
	}

	static void idle() {
		try {
			done.await();
		} catch (InterruptedException e) {
			throw new AssertionError(e);
		}
	}

	public static void main(String[] arguments) throws InterruptedException {
		Thread[] threads = { new Thread(Contend::enterMonitor), new Thread(Contend::takeLock),
				     new Thread(Contend::idle) };
		long start;

		lock.lock();
		synchronized (monitor) {
			for (Thread thread : threads)
				thread.start();
			for (Thread thread : threads)
				while (thread.getState() == Thread.State.RUNNABLE)
					Thread.sleep(1);
			start = System.nanoTime();
			Thread.sleep(400);
		}
		lock.unlock();

		double held = (System.nanoTime() - start) / 1e9;

		done.countDown();
		System.out.println("held " + held);
	}
}
