import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;

/** Writes 3,000 bytes and reads them back. */
public class Copier {
	static void save() throws IOException {
		try (FileOutputStream out = new FileOutputStream("saved")) {
			for (int i = 0; i < 3; i++)
				out.write(new byte[1000]);
		}
	}

	static int load() throws IOException {
		try (FileInputStream in = new FileInputStream("saved")) {
			return in.read(new byte[5000]);
		}
	}

	public static void main(String[] arguments) throws Exception {
		save();
		System.out.println(load());
		Thread.sleep(50);
		// Returns once mx has read the calls, and so has looked up the methods above.
		mx.Mx.pause();
		System.exit(4);
	}
}
