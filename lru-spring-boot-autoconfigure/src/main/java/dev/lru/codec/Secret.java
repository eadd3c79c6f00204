package dev.lru.codec;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.SecretKey;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Encrypts and authenticates bytes with AES-256-GCM, and names them with HMAC-SHA256. It is thread-safe.
 *
 * <p>Random nonces under one key are safe for only some billion values. So each instance draws a random salt of 128
 * bits, and seals under a key that it derives from that salt, with a new salt after every million values. Sealed bytes
 * are the salt, the nonce, the cipher text and the tag.
 */
public final class Secret {

    public static final String ADVICE = "Make one with 'openssl rand -base64 32', and give every instance the same.";

    private static final int MIN_BYTES = 32;

    /** Thirty-two random bytes have fewer different values than this less than once in 10^16 draws. */
    private static final int MIN_DIFFERENT_BYTES = 16;

    private static final int SALT_BYTES = 16;
    private static final int NONCE_BYTES = 12;
    private static final int HEADER_BYTES = SALT_BYTES + NONCE_BYTES;
    private static final int TAG_BYTES = 16;
    private static final int MAX_KEYS_KEPT = 4096;
    private static final String HMAC = "HmacSHA256";

    private final SecureRandom random = new SecureRandom();
    private final SecretKey namingKey;
    private final SecretKey derivingKey;
    private final long sealsPerKey;
    private final Map<ByteBuffer, SecretKey> keysBySalt = new ConcurrentHashMap<>();
    private volatile SealingKey sealingKey;

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record SealingKey(byte[] salt, SecretKey key, AtomicLong uses) {}

    Secret(byte[] bytes, long sealsPerKey) {
        SecretKey master = new SecretKeySpec(bytes, HMAC);
        namingKey = new SecretKeySpec(hmac(master, "dev.lru names".getBytes(US_ASCII)), HMAC);
        derivingKey = new SecretKeySpec(hmac(master, "dev.lru values".getBytes(US_ASCII)), HMAC);
        this.sealsPerKey = sealsPerKey;
        sealingKey = newSealingKey();
    }

    /**
     * Accepts Base64 in either alphabet, with or without padding, white space and quotes around it.
     *
     * @throws IllegalArgumentException with a message that follows the setting's name, and holds no part of the text
     */
    public static Secret parse(@Nullable String base64) {
        String text = base64 == null ? "" : base64.replaceAll("[\\s\\h\\uFEFF]", "");
        text = text.replaceFirst("^([\"'])(.*)\\1$", "$2");
        if (text.isEmpty()) {
            throw new IllegalArgumentException("is not set");
        }
        byte[] bytes;
        try {
            bytes = Base64.getDecoder()
                    .decode(text.replace('-', '+').replace('_', '/').replaceFirst("=+$", ""));
        } catch (IllegalArgumentException showsACharacter) {
            throw new IllegalArgumentException("is not Base64");
        }
        if (bytes.length < MIN_BYTES) {
            throw new IllegalArgumentException("has " + bytes.length + " bytes, and needs at least " + MIN_BYTES);
        } else if (IntStream.range(0, bytes.length)
                        .map(i -> bytes[i])
                        .distinct()
                        .count()
                < MIN_DIFFERENT_BYTES) {
            throw new IllegalArgumentException("repeats itself, so it is not random");
        }
        return new Secret(bytes, 1 << 20);
    }

    /** Encrypts the plain bytes. What they are bound to is not stored, but must be given again to open them. */
    public byte[] seal(byte[] plain, byte[] boundTo) {
        SealingKey current = sealingKey;
        if (current.uses().incrementAndGet() == sealsPerKey) {
            sealingKey = newSealingKey();
        }
        // Not a count: two JVMs that are restored from one checkpoint would repeat each other's.
        byte[] nonce = new byte[NONCE_BYTES];
        random.nextBytes(nonce);
        byte[] sealed = ByteBuffer.allocate(HEADER_BYTES + plain.length + TAG_BYTES)
                .put(current.salt())
                .put(nonce)
                .array();
        try {
            cipher(Cipher.ENCRYPT_MODE, current.key(), sealed, boundTo)
                    .doFinal(plain, 0, plain.length, sealed, HEADER_BYTES);
            return sealed;
        } catch (GeneralSecurityException unavailable) {
            throw new IllegalStateException("This JVM has no AES-256-GCM", unavailable);
        }
    }

    /** Returns null unless the bytes were sealed under this secret, were bound to the same bytes, and are unchanged. */
    public byte @Nullable [] open(byte[] sealed, byte[] boundTo) {
        if (sealed.length < HEADER_BYTES + TAG_BYTES) {
            return null;
        }
        byte[] salt = Arrays.copyOf(sealed, SALT_BYTES);
        if (keysBySalt.size() >= MAX_KEYS_KEPT) {
            keysBySalt.clear();
        }
        SecretKey key = keysBySalt.computeIfAbsent(ByteBuffer.wrap(salt), unused -> keyOf(salt));
        try {
            return cipher(Cipher.DECRYPT_MODE, key, sealed, boundTo)
                    .doFinal(sealed, HEADER_BYTES, sealed.length - HEADER_BYTES);
        } catch (AEADBadTagException forged) {
            return null;
        } catch (GeneralSecurityException unavailable) {
            throw new IllegalStateException("This JVM has no AES-256-GCM", unavailable);
        }
    }

    /** Returns 32 bytes that stand for the text, and from which only a holder of the secret can confirm a guess. */
    public byte[] name(byte[] text) {
        return hmac(namingKey, text);
    }

    /** With no getter and no text, neither Actuator nor a log can show the secret. */
    @Override
    public String toString() {
        return "******";
    }

    private SealingKey newSealingKey() {
        byte[] salt = new byte[SALT_BYTES];
        random.nextBytes(salt);
        return new SealingKey(salt, keyOf(salt), new AtomicLong());
    }

    private SecretKey keyOf(byte[] salt) {
        return new SecretKeySpec(hmac(derivingKey, salt), "AES");
    }

    private static Cipher cipher(int mode, SecretKey key, byte[] sealed, byte[] boundTo)
            throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(mode, key, new GCMParameterSpec(TAG_BYTES * Byte.SIZE, sealed, SALT_BYTES, NONCE_BYTES));
        cipher.updateAAD(boundTo);
        return cipher;
    }

    private static byte[] hmac(SecretKey key, byte[] text) {
        try {
            Mac mac = Mac.getInstance(HMAC);
            mac.init(key);
            return mac.doFinal(text);
        } catch (GeneralSecurityException unavailable) {
            throw new IllegalStateException("This JVM has no " + HMAC, unavailable);
        }
    }
}
