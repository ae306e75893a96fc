import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.concurrent.CompletableFuture;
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

	/** Returns when the kernel has put the new thread to sleep in its work. */
	static void startWaiting(Runnable work) throws Exception {
		CompletableFuture<Path> self = new CompletableFuture<>();
		Thread thread = new Thread(() -> {
			try {
				self.complete(Paths.get("/proc/thread-self/stat").toRealPath());
			} catch (IOException e) {
				self.completeExceptionally(e);
			}
			work.run();
		});

		thread.start();
		while (thread.getState() == Thread.State.RUNNABLE ||
		       !new String(Files.readAllBytes(self.get())).contains(") S "))
			Thread.sleep(1);
	}

	public static void main(String[] arguments) throws Exception {
		Workload.awaitRecorder();
		lock.lock();
		synchronized (monitor) {
			startWaiting(Contend::enterMonitor);
			startWaiting(Contend::takeLock);
			startWaiting(Contend::idle);

			double start = Workload.now();

			Thread.sleep(300);
			Workload.awaitRecorder();
			Workload.print("held", Workload.now() - start);
		}
		lock.unlock();
		done.countDown();
	}
}
