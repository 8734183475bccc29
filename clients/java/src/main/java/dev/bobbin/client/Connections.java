package dev.bobbin.client;

import java.io.IOException;
import java.io.InputStream;
import java.net.ProxySelector;
import java.net.URI;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/** The JDK's clients, each made at its first use. Plain HTTP has its own, which never loads a trust store. */
final class Connections {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
    private static final Pattern LOOPBACK = Pattern.compile("(?i)localhost|127(\\.[0-9]{1,3}){3}|\\[[0:]+:0*1]");

    private final Map<List<Boolean>, HttpClient> clients = new ConcurrentHashMap<>();
    private final @Nullable ProxySelector proxy;
    private final @Nullable SSLContext tls;

    Connections(@Nullable ProxySelector proxy, @Nullable SSLContext tls) {
        this.proxy = proxy;
        this.tls = tls;
    }

    HttpClient to(URI address) {
        boolean secure = isSecure(address);
        boolean direct = proxy == null && isLoopback(address);
        return clients.computeIfAbsent(List.of(secure, direct), kind -> create(secure, direct));
    }

    static boolean isSecure(URI address) {
        return "https".equalsIgnoreCase(address.getScheme());
    }

    /** By its spelling, since what a name resolves to can change. */
    static boolean isLoopback(URI address) {
        return LOOPBACK.matcher(String.valueOf(address.getHost())).matches();
    }

    private HttpClient create(boolean secure, boolean direct) {
        HttpClient.Builder client =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(CONNECT_TIMEOUT);
        if (direct) {
            client.proxy(HttpClient.Builder.NO_PROXY);
        } else if (proxy != null) {
            client.proxy(proxy);
        }
        if (!secure) {
            client.sslContext(context()).sslParameters(new SSLParameters());
        } else if (tls != null) {
            client.sslContext(tls);
        }
        return client.build();
    }

    /** Trusts the file's authorities as well as the system's, which storage may need. */
    static SSLContext trusting(Path pem) {
        try (InputStream in = Files.newInputStream(pem)) {
            List<Certificate> authorities =
                    new ArrayList<>(CertificateFactory.getInstance("X.509").generateCertificates(in));
            if (authorities.isEmpty()) {
                throw new CertificateException("it is empty");
            }
            authorities.addAll(List.of(((X509TrustManager) trustManagers(null)[0]).getAcceptedIssuers()));
            KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
            store.load(null, null);
            for (int i = 0; i < authorities.size(); i++) {
                store.setCertificateEntry("authority-" + i, authorities.get(i));
            }
            return context(trustManagers(store));
        } catch (IOException | GeneralSecurityException e) {
            throw new BobbinException("Cannot read certificates from " + pem + ": " + e, e);
        }
    }

    private static TrustManager[] trustManagers(@Nullable KeyStore store) throws GeneralSecurityException {
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(store);
        return factory.getTrustManagers();
    }

    private static SSLContext context(TrustManager... trust) {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(new KeyManager[0], trust, null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
