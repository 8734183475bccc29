package dev.bobbin.testing;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** A self-signed certificate for 127.0.0.1. */
public final class TestCertificate {
    private static final String PASSWORD = "for-tests";

    private final Path store;

    public TestCertificate(Path folder) {
        store = folder.resolve("loopback.p12");
        ProcessBuilder keytool = new ProcessBuilder(System.getProperty("java.home") + "/bin/keytool");
        keytool.command().addAll(List.of("-genkeypair -keyalg EC -dname CN=test -ext san=ip:127.0.0.1".split(" ")));
        keytool.command().addAll(List.of("-storepass", PASSWORD, "-keystore", store.toString()));
        Commands.succeed(keytool);
    }

    public SSLContext forServer() {
        return Unchecked.get(() -> {
            KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            keys.init(KeyStore.getInstance(store.toFile(), PASSWORD.toCharArray()), PASSWORD.toCharArray());
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys.getKeyManagers(), null, null);
            return context;
        });
    }

    /** The certificate alone, as DER. */
    public byte[] encoded() {
        return Unchecked.get(() -> KeyStore.getInstance(store.toFile(), PASSWORD.toCharArray())
                .getCertificate("mykey")
                .getEncoded());
    }

    public Path pem() {
        String text = "-----BEGIN CERTIFICATE-----\n" + Base64.getMimeEncoder().encodeToString(encoded())
                + "\n-----END CERTIFICATE-----\n";
        return Unchecked.get(() -> Files.writeString(store.resolveSibling("loopback.pem"), text));
    }

    /** For a gateway that is to trust it. */
    public List<String> trustOptions() {
        return List.of("-Djavax.net.ssl.trustStore=" + store, "-Djavax.net.ssl.trustStorePassword=" + PASSWORD);
    }
}
