package dev.lru.freshness.transaction;

import dev.lru.core.internal.Entry;
import dev.lru.core.internal.Lifetimes;
import dev.lru.core.internal.Write;
import dev.lru.freshness.guard.Author;
import dev.lru.freshness.guard.GuardedCache;
import org.jspecify.annotations.Nullable;

/**
 * A value that only one transaction or request may see for now.
 *
 * @param author as of the moment of holding, so that any later write outdates the value, even the holder's own
 * @param readSince when the value's data may first have been read
 * @param overtaken whether the value lost to a write before its call began. Loading it again would give the same old
 *     data, so its holder keeps it, but it is never published.
 */
record Held(Write write, Author author, long readSince, boolean overtaken) {

    /** Null for a load that raced a write, since a second load may give newer data. */
    static @Nullable Held of(Write write, Author author) {
        long now = author.settledMoment();
        boolean overtaken = author.isWrittenSince(write.key(), author.since());
        if (overtaken && write.kind().isFill() && author.isWrittenSince(write.key(), author.begunAt())) {
            return null;
        }
        Author later = author.asOf(now);
        return new Held(write.postponed(author.cache.entries, later), later, author.since(), overtaken);
    }

    GuardedCache cache() {
        return author.cache;
    }

    boolean isOutdated() {
        return author.isWrittenSince(write.key(), author.since());
    }

    /** Null if it is outdated or expired. */
    @Nullable
    Entry entry() {
        long deadline = write.deadline(write.writtenAt());
        boolean expired =
                deadline != Lifetimes.NEVER && deadline <= cache().entries.now();
        return expired || isOutdated() ? null : write.entry(write.writtenAt());
    }

    boolean mayBePublished() {
        try {
            return !overtaken && !isOutdated() && cache().isUnchanged(write.key());
        } catch (RuntimeException brokenKey) {
            return false;
        }
    }
}
