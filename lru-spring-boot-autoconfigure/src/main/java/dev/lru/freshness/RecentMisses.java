package dev.lru.freshness;

import dev.lru.core.internal.Housekeeper;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The direct lookups that missed on this thread, so that the put which follows one can be judged as the load that it is.
 * They are kept for a minute, or until the thread takes another web request.
 */
final class RecentMisses {

    static final long NONE = Moments.NEVER;

    private static final int MOST = 1_024;
    private static final int TICKS_KEPT = 600;

    /** A miss is its cache and hash, its moment and its tick. The first one is the oldest that was dropped for room. */
    private static final int WIDTH = 3;

    private static final int MOMENT = 1;
    private static final int TICK = 2;

    /** The array's last number is the end of the misses. */
    private static final int FIRST_LENGTH = 3 * WIDTH + 1;

    private RecentMisses() {}

    static void add(GuardedCache cache, int hash, long moment) {
        long[] misses = Caller.misses();
        if (misses == null || misses[misses.length - 1] == misses.length - 1) {
            misses = withRoom(misses);
            Caller.misses(misses);
        }
        int at = (int) misses[misses.length - 1];
        misses[at] = id(cache, hash);
        misses[at + MOMENT] = moment;
        misses[at + TICK] = Housekeeper.tick();
        misses[misses.length - 1] = (long) at + WIDTH;
    }

    /** Forgets the key's misses, and returns the moment of the latest one, or {@link #NONE}. */
    static long take(GuardedCache cache, int hash) {
        long[] misses = Caller.misses();
        if (misses == null) {
            return NONE;
        }
        long id = id(cache, hash);
        // The key may be among those that were dropped.
        long moment = misses[0] >>> 32 == id >>> 32 && isRecent(misses, 0) ? misses[MOMENT] : NONE;
        int kept = WIDTH;
        for (int at = WIDTH; at < misses[misses.length - 1]; at += WIDTH) {
            if (misses[at] == id) {
                moment = isRecent(misses, at) ? misses[at + MOMENT] : moment;
            } else if (isRecent(misses, at)) {
                if (kept != at) {
                    System.arraycopy(misses, at, misses, kept, WIDTH);
                }
                kept += WIDTH;
            }
        }
        misses[misses.length - 1] = kept;
        return moment;
    }

    private static long[] withRoom(long @Nullable [] full) {
        if (full == null) {
            long[] first = new long[FIRST_LENGTH];
            first[FIRST_LENGTH - 1] = WIDTH;
            return first;
        }
        int end = full.length - 1;
        if (end < MOST * WIDTH && isRecent(full, WIDTH)) {
            long[] larger = Arrays.copyOf(full, 2 * end + 1);
            larger[2 * end] = end;
            return larger;
        }
        int dropped = (end / WIDTH / 2) * WIDTH;
        if (full[0] == 0 || !isRecent(full, 0)) {
            int oldest = WIDTH;
            while (oldest < dropped && !isRecent(full, oldest)) {
                oldest += WIDTH;
            }
            System.arraycopy(full, oldest, full, 0, WIDTH);
        }
        System.arraycopy(full, WIDTH + dropped, full, WIDTH, end - WIDTH - dropped);
        full[end] = (long) end - dropped;
        return full;
    }

    private static boolean isRecent(long[] misses, int at) {
        return Housekeeper.tick() - (int) misses[at + TICK] < TICKS_KEPT;
    }

    private static long id(GuardedCache cache, int hash) {
        return ((long) cache.serial << 32) | Integer.toUnsignedLong(hash);
    }
}
