import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.Provider;
import java.security.Security;
import java.security.Signature;
import java.util.ServiceLoader;
import java.util.stream.IntStream;

/**
 * Prints how many of SNS's signatures this Java makes in a second, on all cores, when it does nothing else. Like the
 * server, it uses AWS's native library if that is on the class path and works here. The argument is how many
 * seconds to measure.
 */
public final class RsaAlone {
    private static final int WARMUP_SECONDS = 2;

    public static void main(String[] args) throws GeneralSecurityException {
        ServiceLoader.load(Provider.class).stream()
                .filter(found -> found.type().getSimpleName().contains("Corretto")
                        || found.type().getName().contains("corretto"))
                .forEach(found -> Security.insertProviderAt(found.get(), 1));
        KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
        generator.initialize(2048);
        PrivateKey key = generator.generateKeyPair().getPrivate();
        int seconds = Integer.parseInt(args[0]);
        signOnAllCores(key, WARMUP_SECONDS);
        System.out.println(signOnAllCores(key, seconds) / seconds);
    }

    private static long signOnAllCores(PrivateKey key, int seconds) {
        long end = System.nanoTime() + seconds * 1_000_000_000L;
        return IntStream.range(0, Runtime.getRuntime().availableProcessors())
                .parallel()
                .mapToLong(core -> signUntil(end, key))
                .sum();
    }

    private static long signUntil(long end, PrivateKey key) {
        try {
            Signature signer = Signature.getInstance("SHA1withRSA");
            signer.initSign(key);
            long count = 0;
            for (; System.nanoTime() - end < 0; count++) {
                signer.update(new byte[512]);
                signer.sign();
            }
            return count;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
