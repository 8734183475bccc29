package dev.bobbin.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Base64;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * The secret that one attempt's controller shares with the gateway. Every use names its purpose, so that a signature
 * made for one file is worthless on another.
 */
public final class AttemptKey {
    /** The key's name among the application's YARN credentials. */
    public static final String CREDENTIAL = "bobbin.attempt.key";

    private static final int NONCE_BYTES = 12;
    private static final int TAG_BITS = 128;
    // Java 8 before update 161 allows no more.
    private static final int AES_KEY_BYTES = 16;

    private final String text;

    public AttemptKey(String text) {
        this.text = text;
    }

    public static AttemptKey derive(String jobSeed, int attempt) {
        return new AttemptKey(new AttemptKey(jobSeed).sign("attempt", Integer.toString(attempt)));
    }

    public String text() {
        return text;
    }

    public String sign(String purpose, String content) {
        return Sha256.hex(mac(purpose, content));
    }

    /** What the gateway writes to a claim or a kill signal, and what the controller shows when it calls. */
    public String proof(String purpose) {
        return sign(purpose, "");
    }

    public boolean isProof(String purpose, byte[] candidate) {
        return MessageDigest.isEqual(proof(purpose).getBytes(UTF_8), candidate);
    }

    /** Encrypts. The nonce comes from the value, so that racing gateways write the same descriptor. */
    public String seal(String secret) {
        byte[] nonce = Arrays.copyOf(mac("nonce", secret), NONCE_BYTES);
        byte[] encrypted = crypt(Cipher.ENCRYPT_MODE, nonce, secret.getBytes(UTF_8));
        byte[] sealed = Arrays.copyOf(nonce, NONCE_BYTES + encrypted.length);
        System.arraycopy(encrypted, 0, sealed, NONCE_BYTES, encrypted.length);
        return Base64.getEncoder().encodeToString(sealed);
    }

    public String unseal(String sealed) {
        byte[] bytes = Base64.getDecoder().decode(sealed);
        byte[] encrypted = Arrays.copyOfRange(bytes, NONCE_BYTES, bytes.length);
        return new String(crypt(Cipher.DECRYPT_MODE, Arrays.copyOf(bytes, NONCE_BYTES), encrypted), UTF_8);
    }

    private byte[] crypt(int mode, byte[] nonce, byte[] input) {
        try {
            Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
            SecretKeySpec key = new SecretKeySpec(mac("encryption", ""), 0, AES_KEY_BYTES, "AES");
            cipher.init(mode, key, new GCMParameterSpec(TAG_BITS, nonce));
            return cipher.doFinal(input);
        } catch (GeneralSecurityException e) {
            throw new IllegalArgumentException("The value was not sealed with this attempt's key", e);
        }
    }

    private byte[] mac(String purpose, String content) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(text.getBytes(UTF_8), "HmacSHA256"));
            return mac.doFinal((purpose + '\n' + content).getBytes(UTF_8));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
