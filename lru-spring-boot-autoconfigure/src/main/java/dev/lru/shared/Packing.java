package dev.lru.shared;

import static dev.lru.core.load.Work.ABSENT;
import static java.util.Objects.requireNonNull;

import dev.lru.codec.StableKeys;
import dev.lru.codec.UnfitValueException;
import dev.lru.codec.ValueCodec;
import dev.lru.shared.SharedCounts.Count;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Turns one cache's keys into names and its values into sealed bytes. It counts and logs what does not fit. */
final class Packing {

    private static final Log logger = LogFactory.getLog(Packing.class);

    /** Of a name's 32 bytes, so many go into the key in Redis. */
    private static final int KEY_BYTES = 18;

    final SharedCounts counts;

    private final SharedTier tier;
    private final ValueCodec codec;
    private final byte[] cacheName;

    Packing(SharedTier tier, SharedCounts counts, ValueCodec codec) {
        this.tier = tier;
        this.counts = counts;
        this.codec = codec;
        cacheName = tier.secret.name(
                requireNonNull(StableKeys.bytesOf(List.of(tier.prefix, counts.manager(), counts.cache()))));
    }

    /** Stands for the cache in the keys of a plain store. */
    String cacheId() {
        return HexFormat.of().formatHex(cacheName, 0, Long.BYTES);
    }

    /**
     * A keyed hash of the cache and the whole key, or null if the key has no stable form.
     *
     * @param label made when the key was first seen, so that a key object which is changed later names no other entry
     */
    byte @Nullable [] nameOf(Object key, long label) {
        byte[] form = StableKeys.bytesOf(key);
        return form == null
                ? null
                : tier.secret.name(ByteBuffer.allocate(cacheName.length + Long.BYTES + form.length)
                        .put(cacheName)
                        .putLong(label)
                        .put(form)
                        .array());
    }

    byte[] redisKey(String kind, byte[] name) {
        return (tier.prefix + kind + Base64.getUrlEncoder().encodeToString(Arrays.copyOf(name, KEY_BYTES)))
                .getBytes(StandardCharsets.UTF_8);
    }

    /** @throws UnfitValueException if the value cannot make the round trip */
    byte[] seal(byte[] head, @Nullable Object value, byte[] boundTo) {
        byte[] body = codec.encode(value);
        return tier.secret.seal(
                ByteBuffer.allocate(head.length + body.length)
                        .put(head)
                        .put(body)
                        .array(),
                boundTo);
    }

    /** Fills in the head, and returns the value, or {@code ABSENT} if the bytes are damaged or their classes have changed. */
    @Nullable
    Object open(byte[] head, byte[] sealed, byte[] boundTo) {
        byte[] plain = tier.secret.open(sealed, boundTo);
        String fault = "The stored bytes are damaged";
        if (plain != null) {
            System.arraycopy(plain, 0, head, 0, head.length);
            try {
                return codec.decode(Arrays.copyOfRange(plain, head.length, plain.length));
            } catch (UnfitValueException changed) {
                fault = String.valueOf(changed.getMessage());
            }
        }
        counts.add(Count.UNREADABLE);
        if (tier.isNews(fault)) {
            logger.info("A value of cache '" + counts.cache() + "' in Redis counts as a miss. " + fault);
        }
        return ABSENT;
    }

    void keyStaysLocal(Object key) {
        counts.add(Count.UNFIT_KEYS);
        if (tier.isNews("key " + key.getClass().getName())) {
            logger.warn("Cache '" + counts.cache() + "' cannot share the values of a key of type "
                    + key.getClass().getName() + ", which has no stable form. Use a record, or a key expression.");
        }
    }

    void valueStaysLocal(@Nullable Object value, UnfitValueException reason) {
        counts.add(Count.UNFIT_VALUES);
        String type = value == null ? "null" : value.getClass().getName();
        // The reason names the class at fault, which may be inside a list. Sizes in it differ from value to value.
        if (tier.isNews(type + String.valueOf(reason.getMessage()).replaceAll("\\d", ""))) {
            logger.warn("Cache '" + counts.cache() + "' keeps a value of type " + type + " on this instance: "
                    + reason.getMessage());
        }
    }
}
