package dev.lru.budget;

import dev.lru.core.Lru;
import dev.lru.core.inspect.CacheState;
import dev.lru.core.inspect.Inspection;
import dev.lru.core.load.Classes;
import dev.lru.diagnostics.Diagnostics;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a set of caches within so many bytes together.
 *
 * <p>Each cache may grow by a small allowance without telling anybody. The write that passes it adds up all the caches,
 * and if they are over the budget, evicts from the one that is furthest above its share. So a share that is not used
 * is lent, and a cache whose share has fallen shrinks only as fast as the others grow.
 *
 * <p>This object's monitor guards the members, and is taken before a cache's lock. Listeners run outside both.
 */
public final class MemoryBudget {

    private static final System.Logger LOG = System.getLogger(MemoryBudget.class.getName());

    /** Few enough entries that the write which evicts them is not held up. */
    private static final long LARGEST_ALLOWANCE = 16_384;

    private static final int ALLOWANCES_IN_EVEN_SHARE = 64;
    private static final int STEPS_TO_EMPTY = 16;
    private static final int DIAGNOSTICS_IN_EVEN_SHARE = 32;

    /** One value may take this much of the budget, which leaves every other cache its least share. */
    private static final double HEAVIEST_VALUE = 0.75;

    /** @param suffices whether the caches are now within the budget */
    private record Step(long freed, boolean suffices) {
        static final Step NONE = new Step(0, true);
    }

    static {
        Classes.initialize(Step.class, Sizes.class, Level.class);
    }

    private final long bytes;
    private final Diagnostics diagnostics;
    private final @Nullable Rebalancer rebalancer;
    private final List<Member> members = new ArrayList<>();
    private final Map<Lru<?, ?>, Member> byCache = new ConcurrentHashMap<>();
    private final AtomicBoolean toldOfCeiling = new AtomicBoolean();
    private volatile int count;

    private MemoryBudget(long bytes, Diagnostics diagnostics, @Nullable Rebalancer rebalancer) {
        this.bytes = bytes;
        this.diagnostics = diagnostics;
        this.rebalancer = rebalancer;
    }

    /** The caches keep their default capacity, and have equal shares. */
    public static MemoryBudget ceiling(long bytes, Diagnostics diagnostics) {
        return new MemoryBudget(bytes, diagnostics, null);
    }

    /** The caches have no capacity, and shares go where they save the most load time. */
    public static MemoryBudget shared(long bytes, Diagnostics diagnostics) {
        return new MemoryBudget(bytes, diagnostics, new Rebalancer(bytes));
    }

    /** Takes the cache in, unless it has a bound of its own. It leaves when it is given one. */
    public void add(String name, Lru<?, ?> cache) {
        Inspection inspection = Inspection.of(cache);
        if (inspection.hasOwnBound()) {
            return;
        }
        Member member = new Member(this, name, inspection, diagnostics.watch(cache), (long) (HEAVIEST_VALUE * bytes));
        member.account.open(isShared() ? Integer.MAX_VALUE : inspection.read(CacheState::capacity));
        // It may have been resized.
        if (!member.account.isOpen()) {
            return;
        }
        member.diagnostics.limitMemory(() -> evenShare() / DIAGNOSTICS_IN_EVEN_SHARE);
        if (isShared()) {
            member.followDemand(bytes);
        }
        synchronized (this) {
            members.add(member);
            count = members.size();
        }
        byCache.put(cache, member);
    }

    public long bytes() {
        return bytes;
    }

    /** False for a ceiling. */
    public boolean isShared() {
        return rebalancer != null;
    }

    /** The reasons that its shares can have. */
    public Set<Share.Reason> reasons() {
        EnumSet<Share.Reason> ceiling = EnumSet.of(Share.Reason.CEILING);
        return isShared() ? EnumSet.complementOf(ceiling) : ceiling;
    }

    /** The estimated bytes of the caches, with all their bookkeeping and diagnostics. */
    public synchronized long used() {
        return members.stream()
                .filter(member -> member.account.isOpen())
                .mapToLong(member -> member.account.bytes() + member.overhead())
                .sum();
    }

    /** Empty for a cache that has a bound of its own. */
    public Optional<Share> shareOf(Lru<?, ?> cache) {
        return Optional.ofNullable(byCache.get(cache))
                .filter(member -> member.account.isOpen())
                .map(member -> new Share(member.account.bytes(), member.share(evenShare()), member.reason()));
    }

    /** A writer frees what it wrote and a little more, so that it never works off another's huge value. */
    void makeRoom(Member writer, long written) {
        long owed = written + 2 * allowance();
        long freed = 0;
        Step[] step = {Step.NONE};
        do {

            Inspection.beforeListeners(() -> step[0] = evictOnce(writer));
            freed += step[0].freed();
        } while (!step[0].suffices() && freed < owed);
        if (freed > 0 && rebalancer != null) {
            rebalancer.evicted(freed, this::census);
        } else if (freed > 0 && !toldOfCeiling.get() && !toldOfCeiling.getAndSet(true)) {
            LOG.log(
                    Level.WARNING,
                    "The caches that have no bound of their own have reached " + bytes / 1024
                            + " KB, and now evict for memory. To give them another amount, set lru.memory.");
        }
    }

    void tellOfRefusal(String cache, long valueBytes) {
        LOG.log(
                Level.WARNING,
                "Cache '" + cache + "' did not store a value of about " + valueBytes / 1024
                        + " KB, since all caches without a bound of their own share " + bytes / 1024
                        + " KB. Raise lru.memory, or give this cache a capacity or max-weight.");
    }

    void tellOfFullHeap(String cache) {
        LOG.log(
                Level.WARNING,
                "Cache '" + cache + "' evicts because the heap is filling up and the size of its values cannot be"
                        + " read in full, as with a subList, a Vector or a DOM. Cache plain copies, or give this"
                        + " cache a capacity.");
    }

    /** Takes at most one short turn, in one cache. */
    private synchronized Step evictOnce(Member writer) {
        long excess = takeStock();
        Member victim = excess > 0 ? furthestAboveShare(writer) : null;
        Step step = Step.NONE;
        if (victim != null) {
            // Far enough to get on, but not so far that one cache gives what several should.
            long most = Math.max(allowance(), victim.account.bytes() / STEPS_TO_EMPTY);
            long freed = victim.evict(Math.min(excess, most), victim.sparedFor(writer));
            step = new Step(freed, freed >= excess);
        }
        if (step.suffices()) {
            writer.account.mark(writer.account.bytes() + allowance());
        }
        return step;
    }

    private @Nullable Member furthestAboveShare(Member writer) {
        long even = evenShare();
        Member furthest = null;
        long most = Long.MIN_VALUE;
        for (Member member : members) {
            long surplus = member.surplus(even);
            if (surplus > most && member.account.size() > member.sparedFor(writer)) {
                most = surplus;
                furthest = member;
            }
        }
        return furthest;
    }

    /** Returns the bytes by which the caches are over the budget. Takes back the marks of those that have shrunk. */
    private long takeStock() {
        members.removeIf(member -> !member.account.isOpen());
        count = members.size();
        long allowance = allowance();
        long held = 0;
        long overhead = 0;
        for (Member member : members) {
            long own = member.account.bytes();
            if (member.account.mark() > own + allowance) {
                member.account.mark(own + allowance);
            }
            held += own;
            overhead += member.overhead();
        }
        return held - roomForEntries(overhead);
    }

    private synchronized Rebalancer.Census census() {
        return new Rebalancer.Census(
                List.copyOf(members),
                roomForEntries(members.stream().mapToLong(Member::overhead).sum()));
    }

    /** Evicting cannot reduce the overhead, so however many caches there are, entries keep half the budget. */
    private long roomForEntries(long overhead) {
        return Math.max(bytes / 2, bytes - overhead - count * allowance());
    }

    private long evenShare() {
        return bytes / Math.max(1, count);
    }

    private long allowance() {
        return Math.max(1, Math.min(LARGEST_ALLOWANCE, evenShare() / ALLOWANCES_IN_EVEN_SHARE));
    }
}
