package dev.lru.budget;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/**
 * Sets the shares anew after each round of traffic, on the thread whose write ends it. Rounds are measured in evicted
 * bytes and in lookups, never in time, so the same traffic always gives the same shares.
 */
final class Rebalancer {

    /** @param room the bytes that their entries may take together */
    record Census(List<Member> members, long room) {}

    private static final int ROUNDS_PER_BUDGET_EVICTED = 8;
    private static final int FEWEST_LOOKUPS_IN_ROUND = 2_000;

    /** Evidence fades over about this many rounds. */
    private static final double MEMORY_ROUNDS = 24;

    /** A long calm counts as no more than this many rounds of what follows it. */
    private static final double MOST_ROUNDS_OF_EVIDENCE = 2 * MEMORY_ROUNDS;

    /** Shares change only to save this much of the load time. */
    private static final double WORTHWHILE_GAIN = 0.005;

    /** The part of the room that is left out of the shares, so that they hold while the overhead drifts. */
    private static final double SLACK = 0.005;

    private final long bytesInRound;
    private final AtomicLong evicted = new AtomicLong();

    /** Guards the fields below, and every member's demand. */
    private final AtomicBoolean busy = new AtomicBoolean();

    private double lookups;
    private int plannedMembers;
    private long plannedRoom;

    Rebalancer(long budget) {
        bytesInRound = budget / ROUNDS_PER_BUDGET_EVICTED;
    }

    void evicted(long bytes, Supplier<Census> census) {
        if (evicted.addAndGet(bytes) >= bytesInRound && busy.compareAndSet(false, true)) {
            try {
                evicted.set(0);
                endRound(census.get());
            } finally {
                busy.set(false);
            }
        }
    }

    private void endRound(Census census) {
        List<Member> members = census.members();
        long inRound = members.stream()
                .mapToLong(member -> demandOf(member).lookupsInRound())
                .sum();
        if (inRound < FEWEST_LOOKUPS_IN_ROUND) {
            return;
        }
        double kept = Math.min(1 - 1 / MEMORY_ROUNDS, MOST_ROUNDS_OF_EVIDENCE * (double) inRound / lookups);
        lookups = kept * lookups + (double) inRound;
        members.forEach(member -> demandOf(member).endRound(kept));
        plan(members, census.room());
    }

    private void plan(List<Member> members, long room) {
        long even = room / members.size();
        long least = even / Member.LEAST_SHARES_IN_EVEN_SHARE;
        double typicalNanos = typicalNanosPerLoad(members);
        List<Bid> bids = members.stream()
                .map(member -> new Bid(
                        demandOf(member),
                        demandOf(member).isTimed() ? demandOf(member).nanosPerLoad() : typicalNanos,
                        member.share(even),
                        Math.min(least, member.account.bytes())))
                .toList();
        Split.divide((long) ((1 - SLACK) * (double) room), bids, least);
        double gain = bids.stream().mapToDouble(Bid::gain).sum();
        double spent = bids.stream().mapToDouble(Bid::nanosSpent).sum();
        // A new cache, or growing diagnostics, may have taken room that the present shares count on.
        boolean changes = gain > WORTHWHILE_GAIN * spent
                || plannedMembers != members.size()
                || (double) room < (1 - SLACK) * (double) plannedRoom;
        if (changes) {
            plannedMembers = members.size();
            plannedRoom = room;
        }
        for (int i = 0; i < members.size(); i++) {
            Member member = members.get(i);
            if (changes || member.planned == Member.UNPLANNED) {
                member.assign(Math.max(least, bids.get(i).won()), bids.get(i).won() <= least);
            }
            member.endRound();
        }
    }

    /** For a cache whose loads are not seen: the geometric mean of the others, so that no outlier decides it. */
    private static double typicalNanosPerLoad(List<Member> members) {
        return StrictMath.exp(members.stream()
                .map(Rebalancer::demandOf)
                .filter(Demand::isTimed)
                .mapToDouble(demand -> StrictMath.log(demand.nanosPerLoad()))
                .average()
                .orElse(0));
    }

    private static Demand demandOf(Member member) {
        return requireNonNull(member.demand);
    }
}
