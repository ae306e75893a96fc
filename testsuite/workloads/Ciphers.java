import java.lang.management.ManagementFactory;
import java.security.MessageDigest;
import java.security.Security;
import java.util.concurrent.Callable;
import javax.crypto.Cipher;
import javax.crypto.KeyGenerator;
import javax.crypto.SecretKey;

/** Runs the JDK's digests and ciphers whose names match, each for a time. usage: Ciphers REGEX SECONDS */
public class Ciphers {
    static final String[] MODES = { "AES/ECB/NoPadding", "AES/CBC/NoPadding", "AES/CTR/NoPadding",
        "AES/GCM/NoPadding", "ChaCha20", "ChaCha20-Poly1305", "DES", "DESede", "Blowfish", "RC2", "ARCFOUR" };
    static final byte[] data = new byte[2048];

    static void repeat(double seconds, Callable<byte[]> work) throws Exception {
        long end = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() + (long) (seconds * 1e9);
        while (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() < end)
            for (int i = 0; i < 20; i++)
                work.call();
    }

    public static void main(String[] arguments) throws Exception {
        double seconds = Double.parseDouble(arguments[1]);
        for (String name : Security.getAlgorithms("MessageDigest")) {
            MessageDigest digest = MessageDigest.getInstance(name);
            if (name.matches(arguments[0]))
                repeat(seconds, () -> digest.digest(data));
        }
        for (String name : MODES) {
            if (!name.matches(arguments[0]))
                continue;
            Cipher cipher = Cipher.getInstance(name);
            SecretKey key = KeyGenerator.getInstance(name.split("[/-]")[0]).generateKey();
            repeat(seconds, () -> {
                cipher.init(Cipher.ENCRYPT_MODE, key);
                return cipher.doFinal(data);
            });
        }
    }
}
