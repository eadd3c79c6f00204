package dev.lru.shared;

import static dev.lru.core.load.Work.ABSENT;

import dev.lru.codec.UnfitValueException;
import dev.lru.freshness.guard.SharedValues;
import dev.lru.freshness.ledger.Labels;
import dev.lru.shared.SharedCounts.Count;
import java.nio.ByteBuffer;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The values of one shared cache that is no plain store. */
final class RedisValues implements SharedValues {

    private static final int ROWLESS = 1;
    private static final int PUT = 2;

    /** The sealed content begins with a byte of those two flags, the value's age, and its lifetime. */
    private static final int HEAD_BYTES = 1 + 2 * Long.BYTES;

    private static final long[] NO_LABELS = {};

    final SharedTier tier;
    final SharedCounts counts;
    private final Membership membership;
    private final Packing packing;

    RedisValues(SharedTier tier, Packing packing) {
        this.tier = tier;
        this.packing = packing;
        counts = packing.counts;
        membership = tier.membership;
    }

    @Override
    public @Nullable Fetch fetch(Object key, long keyLabel, Offer offer) {
        if (membership.sessionForCalls() == null) {
            return null;
        }
        byte[] name = packing.nameOf(key, keyLabel);
        if (name == null) {
            packing.keyStaysLocal(key);
            return null;
        }
        byte[] argument = offer == Offer.NOTHING ? new byte[] {'F'} : lease(keyLabel, offer);
        LedgerStep step = new LedgerStep(argument, packing.redisKey("v:", name));
        return membership.queue.add(step) ? new RedisFetch(this, name, step, offer) : null;
    }

    /** A lease's content is whether its load has a connection, and a number that tells it from other leases. */
    private byte[] lease(long keyLabel, Offer offer) {
        byte[] content = ByteBuffer.allocate(1 + Long.BYTES)
                .put((byte) (offer == Offer.A_LOAD_WITH_A_CONNECTION ? 1 : 0))
                .putLong(ThreadLocalRandom.current().nextLong())
                .array();
        return StoredRecord.of(
                        StoredRecord.LEASE,
                        Position.NONE,
                        tier.self,
                        membership.patience.toMillis(),
                        keyLabel,
                        NO_LABELS)
                .withContent(content);
    }

    @Override
    public @Nullable Parcel pack(Object key, long keyLabel, Copy copy, long keepNanos, long since) {
        long millis = SharedTier.millisOf(keepNanos);
        Position position = membership.timeline.at(since);
        if (millis == 0 || position == null || membership.sessionForCalls() == null || !membership.queue.hasRoom()) {
            return null;
        }
        byte[] name = packing.nameOf(key, keyLabel);
        long[] labels = copy.labels().length > LedgerStep.MOST_LABELS ? Labels.coarse(copy.labels()) : copy.labels();
        if (name == null || labels.length > LedgerStep.MOST_LABELS) {
            return null;
        }
        StoredRecord record = StoredRecord.of(StoredRecord.VALUE, position, tier.self, millis, keyLabel, labels);
        byte[] head = ByteBuffer.allocate(HEAD_BYTES)
                .put((byte) ((copy.rowless() ? ROWLESS : 0) | (copy.put() ? PUT : 0)))
                .putLong(copy.ageNanos())
                .putLong(copy.lifetimeNanos())
                .array();
        try {
            LedgerStep step = new LedgerStep(
                    record.withContent(packing.seal(head, copy.value(), record.binding(name))),
                    packing.redisKey("v:", name));
            return isCurrent -> {
                if (membership.queue.addIf(step, isCurrent)) {
                    counts.add(Count.STORES);
                }
            };
        } catch (UnfitValueException unfit) {
            packing.valueStaysLocal(copy.value(), unfit);
            return null;
        }
    }

    /** Returns null unless the record is a value that can be read. */
    @Nullable
    Copy unpack(StoredRecord record, long millisLeft, byte[] name) {
        if (record.kind() != StoredRecord.VALUE || millisLeft < 0) {
            return null;
        }
        byte[] head = new byte[HEAD_BYTES];
        Object value = packing.open(head, record.content(), record.binding(name));
        if (value == ABSENT) {
            return null;
        }
        ByteBuffer in = ByteBuffer.wrap(head);
        byte flags = in.get();
        long ageNanos = in.getLong() + TimeUnit.MILLISECONDS.toNanos(Math.max(0, record.millis() - millisLeft));
        return new Copy(value, record.labels(), (flags & ROWLESS) != 0, (flags & PUT) != 0, ageNanos, in.getLong());
    }

    @Override
    public void flush() {
        membership.queue.flush();
    }
}
